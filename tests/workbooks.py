"""Holds xlsx output against openpyxl and LibreOffice, on workbooks from three writers.

`.ci/readers` installs them, builds the program and runs this with pytest.
"""

import csv
import subprocess
import zipfile
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.styles import Border, Font, PatternFill, Side
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from openpyxl.worksheet.table import Table

PROGRAM = Path(__file__).parents[1] / "target/debug/unriddle"

ROWS = [
    ["paid", "name", "amount", "due"],
    ["25/03/2021", "Zoë & <Co>", 12.5, "=A2+30"],
    ["03/04/2021 14:30:05", " two\nlines ", -8, "=A3+30"],
    ["04/04/2021", "01/02", 1e-7, "=A4+30"],
]
DATES = {
    ("Bills", "A2"): datetime(2021, 3, 25),
    ("Bills", "A3"): datetime(2021, 4, 3, 14, 30, 5),
    ("Bills", "A4"): datetime(2021, 4, 4),
    ("US", "B3"): datetime(2021, 3, 25),
}


def with_openpyxl(path, is_1904=False):
    book = openpyxl.Workbook()
    if is_1904:
        book.epoch = CALENDAR_MAC_1904
    sheet = book.active
    sheet.title = "Bills"
    for row in ROWS:
        sheet.append(row)
    sheet["A2"].font, sheet["A2"].fill = Font(bold=True), PatternFill("solid", fgColor="FFEE00")
    sheet["A3"].border, sheet["A3"].number_format = Border(top=Side("thin")), "@"
    sheet["A4"].comment, sheet.row_dimensions[4].hidden = Comment("late", "Ann"), True
    for row in (2, 3, 4):
        sheet.cell(row, 4).number_format = "yyyy-mm-dd"
    chart = BarChart()
    chart.add_data(Reference(sheet, 3, 2, 3, 4))
    sheet.add_chart(chart, "G2")
    sheet.add_table(Table(displayName="Bills", ref="A1:D4"))
    other = book.create_sheet("US")
    other["B2"], other["B3"] = "sent", "03/25/2021"
    book.save(path)


def with_openpyxl_from_1904(path):
    with_openpyxl(path, is_1904=True)


def with_xlsxwriter(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet("Bills")
        marked = book.add_format({"italic": True, "bg_color": "yellow", "quote_prefix": True})
        day = book.add_format({"num_format": "yyyy-mm-dd"})
        for index, row in enumerate(ROWS):
            sheet.write_row(index, 0, row[:3], marked)
            sheet.write(index, 3, row[3], day)
        sheet.conditional_format("C2:C4", {"type": "data_bar"})
        sheet.add_sparkline("F1", {"range": "C2:C4"})
        book.add_worksheet("US").write_column("B2", ["sent", "03/25/2021"])


def with_libreoffice(path):
    first = path.parent / "first" / path.name
    first.parent.mkdir()
    with_openpyxl(first)
    libreoffice(first, "xlsx", path.parent)


# By default, LibreOffice passes over a workbook's request to be calculated anew.
RECALCULATE = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Calc/Formula/Load">
<prop oor:name="OOXMLRecalcMode"><value>0</value></prop></item></oor:items>"""


def libreoffice(path, kind, folder):
    (folder / "profile/user").mkdir(parents=True, exist_ok=True)
    (folder / "profile/user/registrymodifications.xcu").write_text(RECALCULATE)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", kind, "--outdir", folder, path]
    subprocess.run(command, check=True, capture_output=True)


def cells(path):
    sheets = openpyxl.load_workbook(path)
    return {(s.title, c.coordinate): c for s in sheets for row in s.iter_rows() for c in row}


def looks(cell):
    return repr([cell.font, cell.fill, cell.border, cell.alignment, cell.protection, cell.comment])


@pytest.mark.parametrize(
    "write", [with_openpyxl, with_openpyxl_from_1904, with_xlsxwriter, with_libreoffice]
)
def test_other_programs_see_the_dates_and_no_other_change(write, tmp_path):
    old, new = tmp_path / "old.xlsx", tmp_path / "new.xlsx"
    write(old)
    subprocess.run([PROGRAM, "dates", "convert", old, "-o", new], check=True)

    before, after = cells(old), cells(new)
    assert {place: cell.value for place, cell in after.items()} == {
        place: cell.value for place, cell in before.items()
    } | DATES
    for place, cell in after.items():
        assert looks(cell) == looks(before[place])
        assert place in DATES or cell.number_format == before[place].number_format

    with zipfile.ZipFile(old) as first, zipfile.ZipFile(new) as second:
        assert sorted(first.namelist()) == sorted(second.namelist())
        changed = {Path(n).name for n in first.namelist() if first.read(n) != second.read(n)}
    assert changed - {"workbook.xml"} == {"sheet1.xml", "sheet2.xml", "styles.xml"}
    assert openpyxl.load_workbook(new).calculation.fullCalcOnLoad

    libreoffice(new, "csv:Text - txt - csv (StarCalc):44,34,76", tmp_path)
    with (tmp_path / "new.csv").open(encoding="utf-8", newline="") as file:
        shown = list(csv.reader(file))
    assert [row[0] for row in shown] == ["paid", "2021-03-25", "2021-04-03 14:30:05", "2021-04-04"]
    assert [row[1] for row in shown] == [row[1] for row in ROWS]
    assert [row[3] for row in shown[1:]] == ["2021-04-24", "2021-05-03", "2021-05-04"]


def test_xls_and_ods_give_the_csv_that_xlsx_gives(tmp_path):
    with_libreoffice(tmp_path / "book.xlsx")
    for kind in ("xls", "ods"):
        libreoffice(tmp_path / "book.xlsx", kind, tmp_path)
    flags = ["--sheet", "Bills", "--column", "paid"]
    first, *others = (
        subprocess.check_output([PROGRAM, "dates", "convert", tmp_path / f"book.{kind}", *flags])
        for kind in ("xlsx", "xls", "ods")
    )
    assert "2021-03-25,Zoë & <Co>,12.5".encode() in first
    assert b"01/02" not in first
    assert others == [first, first]
