"""`unriddle.read`."""

import gzip
from datetime import UTC, date, datetime
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest

import unriddle

BILLS = Path(__file__).parents[2] / "fixtures/workbooks/bills.xlsx"
EXPORT = (
    "Kontoauszug März\r\n\r\nDatum;Text;Nr;Text;\r\n"
    '25.03.2021;"Müller;\nSöhne";007;NA;\r\n03.04.2021;;1,50;=1;\r\nSumme;;8,50;;\r\n'
)


@pytest.fixture
def save(tmp_path):
    def saved(content, name="table.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return saved


@pytest.mark.parametrize("into", ["arrow", "pandas", "polars"])
def test_dates_are_typed_and_all_else_is_text(save, into):
    path = save(gzip.compress(EXPORT.encode("cp1252")), "a.csv.gz")
    with pytest.warns(unriddle.DateWarning) as warned:
        result = unriddle.read(path, into=into)
    left_out, guessed = (str(warning.message) for warning in warned)
    assert "lines 1 to 2 and 7; 1 empty column" in left_out
    assert "windows-1252, which is a guess" in guessed
    assert type(result).__module__.startswith("pyarrow" if into == "arrow" else into)
    table = pa.table(result)
    assert table["Datum"].cast("date32").to_pylist() == [date(2021, 3, 25), date(2021, 4, 3)]
    assert table.drop_columns("Datum").to_pydict() == {
        "Text": ["Müller;\nSöhne", None],
        "Nr": ["007", "1,50"],
        "Text_4": ["NA", "=1"],
    }


@pytest.mark.parametrize("into", ["arrow", "pandas", "polars"])
def test_a_list_keeps_its_empty_lines(save, into):
    table = pa.table(unriddle.read(save("25/03/2021\n\n26/03/2021\n"), into=into))
    assert table["column_1"].is_null().to_pylist() == [False, True, False]


def test_a_sheet_of_a_workbook():
    assert unriddle.read(BILLS, sheet="Sound")["due"][1].as_py() == date(2021, 5, 6)
    with pytest.raises(ValueError, match="(?s)choose one with sheet.*Swapped"):
        unriddle.read(BILLS)
    with pytest.raises(unriddle.Undecided, match="unswap=True"):
        unriddle.read(BILLS, sheet=2)
    with pytest.warns(unriddle.DateWarning, match="swapped"):
        mended = unriddle.read(BILLS, sheet=2, unswap=True, into="pandas")
    assert mended["paid"][0] == pd.Timestamp(2021, 3, 2)


def test_the_keywords_of_convert(save):
    path = save("a,b\n03/04/2021,03/04/2021 10:00 +0100\nsoon,03/04/2021 10:00 +0200\n")
    with pytest.raises(unriddle.InvalidDate, match="(?s)soon.*table.csv:3:1"):
        unriddle.read(path, order="dmy")
    with pytest.warns(unriddle.DateWarning):
        table = unriddle.read(path, order={"a": "dmy", 2: "mdy"}, invalid="null", offsets="utc")
    assert table["a"].to_pylist() == [date(2021, 4, 3), None]
    assert table["b"][1].as_py() == datetime(2021, 3, 4, 8, tzinfo=UTC)
    assert unriddle.read(path, columns=["b"], order="dmy", offsets="drop")["a"][1].as_py() == "soon"
    with pytest.raises(ValueError, match="no column `c`"):
        unriddle.read(path, order={"c": "dmy"})
    with pytest.raises(FileNotFoundError):
        unriddle.read(path.with_name("none.csv"))


def test_a_layout_and_the_files_name_are_evidence(save):
    path = save("paid\n03/04/2021\n")
    with pytest.raises(unriddle.Undecided, match='order="mdy"'):
        unriddle.read(path)
    layout = save('version = 1\n[[column]]\nname = "paid"\norder = "mdy"\n', "l.toml")
    assert unriddle.read(path, layout=layout)["paid"][0].as_py() == date(2021, 3, 4)
    for name, day in [("March 2021.csv", date(2021, 3, 4)), ("April 2021.csv", date(2021, 4, 3))]:
        with pytest.warns(unriddle.GuessWarning):
            assert unriddle.read(save(path.read_text(), name), guess=True)["paid"][0].as_py() == day


def test_one_of_several_tables_even_without_dates(save):
    path = save("paid,n\n25/03/2021,1\n\ncode,name,size\na,b,1\n")
    with pytest.warns(unriddle.DateWarning, match="1 table without dates"):
        assert unriddle.read(path).column_names == ["paid", "n"]
    with pytest.warns(unriddle.DateWarning, match="no column|left out"):
        assert unriddle.read(path, table=2).column_names == ["code", "name", "size"]
