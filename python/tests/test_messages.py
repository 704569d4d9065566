"""Refusals show the rows, and their advice works."""

import inspect
import pickle
import re
import warnings
from datetime import date, datetime

import pandas as pd
import polars as pl
import pytest

import unriddle

SWAPPED = [f"2021-{day:02}-03" for day in range(7, 13)] + [f"{d}/03/2021" for d in range(13, 19)]
JOINED = [f"{d}/03/2021" for d in range(5, 32)] + [f"04/0{d}/2021" for d in range(1, 8)]
LOG = [f"0{day}/0{month}/2021" for month in (3, 4) for day in range(1, 9)]


@pytest.mark.parametrize(
    ("name", "texts", "ways"),
    [
        ("paid", ["03/04/2021"], 2),
        ("paid", ["03/04/21"], 3),
        ("paid", LOG, 2),
        ("paid", SWAPPED, 2),
        ("paid", JOINED, 2),
        ("paid", ["25/03/2564", "26/03/2564"], 2),
        ("paid", ["44289", "44290.5"], 2),
        ("paid", ["25/03/2021", "soon"], 1),
        ("paid", ["25/03/2021 10:00Z", "25/03/2021"], 2),
        ("paid (mm/dd/yyyy)", ["25/03/2021"], 1),
    ],
)
@pytest.mark.parametrize("others", [{}, {"other": "25.03.2021"}])
def test_each_piece_of_advice_is_python_that_settles_it(name, texts, ways, others):
    frame = pd.DataFrame({name: texts} | others)
    with pytest.raises((unriddle.Undecided, unriddle.InvalidDate)) as refusal:
        unriddle.convert(frame, columns=frame.columns)
    message = str(refusal.value)
    assert "--" not in message
    assert all(
        f'row {cell.row}: "{texts[cell.row]}"' in message for cell in refusal.value.witnesses
    )
    keyword = r"""\w+=(?:\{.*?\}|\(.*?\)|\[.*?\]|"\w+"|True)"""
    advice = re.findall(f"{keyword}(?:, {keyword})*", message)[:ways]
    assert len(advice) == ways
    for keywords in (eval(f"dict({text})") for text in advice):
        with warnings.catch_warnings(action="ignore"):
            result = unriddle.convert(frame, columns=frame.columns, **keywords)
        assert [kind.kind for kind in result.dtypes] == ["M"] * len(frame.columns)


def test_invalid_cells_come_before_an_open_verdict():
    series = pd.Series(["03/04/2021", "25 Mrach 2021"], index=[10, 20], name="paid")
    with pytest.raises(unriddle.InvalidDate) as refusal:
        unriddle.to_dates(series)
    [cell] = refusal.value.witnesses
    assert (cell.row, cell.label, cell.text[slice(*cell.span)]) == (1, 20, "Mrach")
    with pytest.raises(unriddle.Undecided):
        unriddle.to_dates(series, invalid="null")


def test_a_column_without_a_date_is_not_emptied():
    with pytest.raises(unriddle.InvalidDate, match="no date, so it is not made null"):
        unriddle.to_dates(["Ann", "Bob"], invalid="null")


def test_a_conflict_stands_even_with_guess():
    with pytest.raises(unriddle.Undecided) as refusal:
        unriddle.to_dates(["25/03/2021", "26/03/2021", "03/27/2021"], guess=True)
    assert refusal.value.inference.verdict == "conflict"
    assert [cell.row for cell in refusal.value.witnesses] == [2, 0]


def test_a_guess_warns_at_the_callers_line():
    with pytest.warns(unriddle.GuessWarning, match="DMY assumed") as caught:
        assert unriddle.to_dates(LOG, guess=True)[1] == date(2021, 3, 2)
    assert [warning.filename for warning in caught] == [__file__]


def test_a_doubt_that_is_overruled_warns():
    with pytest.warns(unriddle.DateWarning, match="read as written"):
        assert unriddle.to_dates(SWAPPED, order="dmy")[0] == date(2021, 7, 3)
    with pytest.warns(unriddle.DateWarning, match="swapped back"):
        assert unriddle.to_dates(SWAPPED, unswap=True)[0] == date(2021, 3, 7)


def test_a_spreadsheets_dates_among_text_are_doubted_however_few():
    cells = [datetime(2021, 1, 3), "15/03/2021", datetime(2021, 2, 4), "20/04/2021"]
    stored = pickle.dumps(unriddle.Evidence().update(cells))
    assert unriddle.infer(cells).verdict == pickle.loads(stored).finish().verdict == "undecided"
    with pytest.warns(unriddle.DateWarning, match="swapped back"):
        assert unriddle.to_dates(cells, unswap=True)[2] == datetime(2021, 4, 2)


def test_nothing_to_unswap_warns():
    with pytest.warns(unriddle.DateWarning, match="has changed nothing"):
        unriddle.to_dates(["25/03/2021"], unswap=True)


def test_a_placeholder_that_becomes_null_warns():
    with pytest.warns(unriddle.DateWarning, match='now null\n  row 1: "0001-01-01"'):
        assert unriddle.to_dates(["NA", date.min, date.max]) == [None, None, date.max]


@pytest.mark.parametrize(
    ("text", "keywords", "advice"),
    [
        ("25/03/2021", {"order": "mdy"}, "widen order"),
        ("25/03/68", {"years": 1950}, "widen years"),
        ("1616630400000", {"format": "unix"}, 'say format="unix-ms"'),
        ("2019", {}, "PATTERN. reads others"),
    ],
)
def test_advice_fits_the_cell(text, keywords, advice):
    with pytest.raises(unriddle.InvalidDate, match=advice):
        unriddle.to_dates([text], **keywords)


@pytest.mark.parametrize("text", ["2021-03-25 10:00 EST", "Thu Mar 25 10:00:00 EST 2021"])
def test_the_name_of_a_zone_is_never_dropped_unasked(text):
    for keywords in [{}, {"offsets": "utc"}]:
        with pytest.raises(unriddle.Undecided, match='offsets="drop" gives the local times'):
            unriddle.to_dates([text], **keywords)
    assert unriddle.to_dates([text], offsets="drop") == [datetime(2021, 3, 25, 10)]


def test_seconds_read_as_milliseconds_get_a_warning():
    with pytest.warns(unriddle.DateWarning, match='say format="unix"'):
        unriddle.to_dates(["1616682605"], format="unix-ms")


def test_a_language_is_never_assumed():
    with pytest.raises(unriddle.Undecided, match='say language="pl" or language="hr"'):
        unriddle.to_dates(["25 listopad 1999"])


def test_each_part_of_a_join_is_read_in_its_own_order():
    days = [date(2021, 3, d) for d in range(5, 32)] + [date(2021, 4, d) for d in range(1, 8)]
    with pytest.raises(unriddle.Undecided, match=r"switch_at=\[27\]"):
        unriddle.to_dates(JOINED, guess=True)
    assert unriddle.to_dates(JOINED, switch_at=27) == days
    parts = [unriddle.Evidence(part=n).update(JOINED[27 * n : 27 * n + 27]) for n in (1, 0)]
    assert parts[0].merge(parts[1]).finish().verdict == "undecided"


@pytest.mark.parametrize("text", ["1616666400", "2021/084"])
def test_a_format_is_offered_for_an_unknown_form(text):
    with pytest.raises(unriddle.InvalidDate, match="format.* reads"):
        unriddle.to_dates([text])


def test_a_refusal_of_many_columns_fits_on_a_screen():
    with pytest.raises(unriddle.Undecided, match="197 more columns") as refusal:
        unriddle.convert(pl.DataFrame({f"c{n}": ["03/04/2021"] for n in range(200)}))
    assert str(refusal.value).count("\n") < 20


def test_cells_and_names_stay_text():
    found = unriddle.infer(pl.Series("<b>\x1b", ["25/03/2021", "<script>\x1b[2J\n1" + "x" * 999]))
    assert "\x1b" not in repr(found)
    assert max(map(len, repr(found).splitlines())) < 110
    assert re.findall("<[^>]*>", found._repr_html_()) == ["<pre>", "<b>", "</b>", "</pre>"]


def test_the_mark_stands_under_the_fault_in_wide_text():
    cell = unriddle.Witness("年\t25#", 7, span=(4, 5))
    assert str(cell).splitlines() == ['row 7: "年\\t25#"', " " * 14 + "^"]


@pytest.mark.parametrize(
    ("keywords", "error", "message"),
    [
        ({"dayfirst": True}, TypeError, 'did you mean order="dmy"'),
        ({"yaers": 2021}, TypeError, "did you mean years"),
        ({"order": "dd/mm"}, ValueError, "write dmy, mdy"),
        ({"years": (2049, 1950)}, ValueError, r"as in \(1950, 2049\)"),
        ({"years": (50, 99)}, ValueError, r"as in \(1950, 2049\)"),
        ({"invalid": "coerce"}, ValueError, '"error" or "null"'),
        ({"guess": "no"}, ValueError, "False or True"),
        ({"calendar": "julian"}, ValueError, '"buddhist", "minguo" or "other"'),
        ({"language": "xx"}, ValueError, "write one of"),
        ({"format": "%H"}, ValueError, 'format="%H" is not valid'),
        ({"unit": "ns"}, ValueError, "microseconds at most"),
    ],
)
def test_bad_keywords(keywords, error, message):
    with pytest.raises(error, match=message):
        unriddle.to_dates(["25/03/2021"], **keywords)


@pytest.mark.parametrize(
    ("text", "keywords"),
    [
        ("25/11/99", {"years": range(1900, 2000), "order": ["dmy", "mdy"]}),
        ("25/11/99", {"years": "1900..1999", "order": "dmy,mdy"}),
        ("25/11/2542", {"calendar": "buddhist"}),
        ("25 listopada 1999", {"language": "pl"}),
        ("36489", {"serials": "plain"}),
        ("1999/329", {"format": "%Y/%j"}),
    ],
)
def test_each_keyword_reaches_the_library(text, keywords):
    assert unriddle.to_dates([text], **keywords) == [date(1999, 11, 25)]


def test_help_lists_the_keywords_with_defaults_that_change_nothing():
    signature = inspect.signature(unriddle.to_dates)
    assert {"order", "years", "guess", "invalid"} < set(signature.parameters)
    call = signature.bind(["25/03/2021"])
    call.apply_defaults()
    assert unriddle.to_dates(*call.args, **call.kwargs) == [date(2021, 3, 25)]


def test_refusals_are_value_errors_that_cross_processes():
    with pytest.raises(ValueError, match="no row proves the order") as refusal:
        unriddle.to_dates(["03/04/2021"])
    copy = pickle.loads(pickle.dumps(refusal.value))
    assert (type(copy), str(copy)) == (unriddle.Undecided, str(refusal.value))
    assert (copy.witnesses, copy.inference.verdict) == (refusal.value.witnesses, "undecided")


def test_readings():
    assert unriddle.readings("2001-11-03") == [date(2001, 3, 11), date(2001, 11, 3)]
    assert unriddle.readings("32-32-32") == []
    for text, message in [("01-02/03", "separators differ"), ("\ud800", "not valid Unicode")]:
        with pytest.raises(unriddle.InvalidDate, match=message):
            unriddle.readings(text)
