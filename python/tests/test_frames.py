"""Whole tables."""

import io
from datetime import date

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet
import pytest

import unriddle

KINDS = [pd.DataFrame, pl.DataFrame, pa.table, pa.record_batch]


def dates(frame, name):
    return pa.array(frame[name]).cast(pa.date32()).to_pylist()


@pytest.mark.parametrize("kind", KINDS)
def test_only_date_columns_change_and_only_in_the_copy(kind):
    data = {"n": [1, 2], "eu": ["25/03/2021", None], "us": ["03/25/2021", "04/05/2021"]}
    data |= {"note": ["a", "b"], "tags": [["x"], []], "ok": [True, False]}
    frame = kind(data)
    result = unriddle.convert(frame)
    assert type(result) is type(frame)
    assert frame.equals(kind(data))
    assert pa.table(result).column_names == list(data)
    assert dates(result, "eu") == [date(2021, 3, 25), None]
    assert dates(result, "us") == [date(2021, 3, 25), date(2021, 4, 5)]
    assert all(result[name].equals(frame[name]) for name in ("n", "note", "tags", "ok"))
    assert unriddle.convert(result, columns=["eu"]).equals(result)


@pytest.mark.parametrize("kind", KINDS)
def test_neighbours_prove_the_order_and_the_century(kind):
    data = {"tags": [[1], [2], [3]], "born": ["03/02/21", "11/07/21", None]}
    frame = kind(data | {"year": [1921, 2021, None], "month": [3, 11, None]})
    for columns in (None, ["born"]):
        result = unriddle.convert(frame, columns=columns)
        assert dates(result, "born") == [date(1921, 3, 2), date(2021, 11, 7), None]


def test_a_year_column_in_a_long_table():
    frame = pl.DataFrame({"born": ["25/03/21"] * 600_000, "year": [1921, 2021] * 300_000})
    assert (unriddle.convert(frame)["born"].dt.year() == frame["year"]).all()


def test_dates_that_start_far_down_a_long_column_are_found():
    late = ["pending"] * 100_000 + ["25/03/2021"] * 200_000
    frame = pl.DataFrame({"late": late, "note": ["pending"] * 300_000})
    found = unriddle.infer(frame)
    assert (list(found), found["late"].dates, found["late"].invalid) == (["late"], 200_000, 100_000)


def test_keywords_for_single_columns():
    frame = pl.DataFrame({"eu": ["03/04/2021"], "us": ["03/04/2021"]})
    result = unriddle.convert(frame, order={"eu": "dmy", "us": "mdy"})
    assert result.row(0) == (date(2021, 4, 3), date(2021, 3, 4))
    result = unriddle.convert(frame, columns="us", order="mdy")
    assert result.row(0) == ("03/04/2021", date(2021, 3, 4))
    for keywords in ({"columns": ["uss"]}, {"order": {"uss": "mdy"}}):
        with pytest.raises(ValueError, match='named "uss"; did you mean "us"'):
            unriddle.convert(frame, **keywords)


def test_a_lookalike_is_mentioned_and_left_alone():
    frame = pl.DataFrame({"day": ["25/03/2021"], "code": [20210326]})
    with pytest.warns(unriddle.DateWarning, match=r'say columns=\["day", "code"\]'):
        assert unriddle.convert(frame).row(0) == (date(2021, 3, 25), 20210326)
    assert list(unriddle.infer(frame).skipped) == ["code"]
    assert unriddle.convert(frame, columns=["day", "code"])[0, "code"] == date(2021, 3, 26)


def test_a_format_or_serials_for_a_column_choose_it():
    frame = pl.DataFrame({"order_date": [44280], "at": [1616630400], "paid": ["25/03/2021"]})
    with pytest.warns(unriddle.DateWarning, match='serials="plain"'):
        unriddle.convert(frame)
    result = unriddle.convert(frame, serials={"order_date": "plain"}, format={"at": "unix"})
    assert result.cast(pl.Date).row(0) == (date(2021, 3, 25),) * 3


def test_a_refusal_says_how_to_leave_the_column_out():
    frame = pl.DataFrame({"sold": ["03.04.2021"], "paid": ["25/03/2021"]})
    with pytest.raises(unriddle.Undecided, match=r'columns=\["paid"\] converts only'):
        unriddle.convert(frame)


def test_a_chosen_column_of_another_type():
    with pytest.raises(TypeError, match='column "day" is not of text.*cast it'):
        unriddle.convert(pl.DataFrame({"day": [b"25/03/2021"]}), columns=["day"])


def test_pandas_names_that_repeat_or_are_no_strings():
    names, row = ["a", "a", 0, None, ("b", 1)], ["25/03/2021", "03/26/2021", *["27.03.2021"] * 3]
    frame = pd.DataFrame([row, row], columns=names, index=[7, 7])
    result = unriddle.convert(frame)
    assert (list(result.columns), list(result.index)) == (names, [7, 7])
    assert [moment.day for moment in result.iloc[1]] == [25, 26, 27, 27, 27]
    assert list(unriddle.infer(frame)) == [("a", 0), ("a", 1), 0, None, ("b", 1)]
    for columns, kinds in [([0], "OOMOO"), (np.int64(0), "OOMOO"), (("b", 1), "OOOOM")]:
        result = unriddle.convert(frame, columns=columns)
        assert "".join(kind.kind for kind in result.dtypes) == kinds


def test_parquet_that_pandas_wrote_reads_back_as_dates():
    file = io.BytesIO()
    pd.DataFrame({"day": pd.array(["25/03/2021"], "string")}, index=["x"]).to_parquet(file)
    table, file = pyarrow.parquet.read_table(file), io.BytesIO()
    pyarrow.parquet.write_table(unriddle.convert(table), file)
    assert pd.read_parquet(file).loc["x", "day"] == date(2021, 3, 25)


def test_an_arrow_field_keeps_its_metadata_and_may_gain_nulls():
    field = pa.field("day", pa.string(), nullable=False, metadata={"unit": "day"})
    result = unriddle.convert(pa.table([["25/03/2021", "NA"]], pa.schema([field], {"k": "v"})))
    expected = pa.schema([field.with_type(pa.date32()).with_nullable(True)], {"k": "v"})
    assert result.schema.equals(expected, check_metadata=True)


def test_other_arrow_tables_give_a_pyarrow_table():
    table = pa.table({"day": ["25/03/2021"]})

    class Stream:
        __arrow_c_stream__ = table.__arrow_c_stream__

    class Batch:
        __arrow_c_array__ = table.to_batches()[0].__arrow_c_array__

    for source in (table.to_reader(), duckdb.sql("SELECT '25/03/2021' AS day"), Stream(), Batch()):
        assert unriddle.convert(source).equals(pa.table({"day": [date(2021, 3, 25)]}))
    assert unriddle.infer(Stream())["day"].order == "dmy"
    with pytest.raises(TypeError, match="the type Struct"):
        unriddle.to_dates(Stream())


@pytest.mark.parametrize("kind", KINDS[:3])
def test_tables_without_dates(kind):
    for empty in (kind({}), kind({"a": ["x"]})[:0]):
        assert unriddle.convert(empty).equals(empty)
    with pytest.warns(unriddle.DateWarning, match="no column holds dates"):
        assert unriddle.convert(kind({"a": ["x"]})).equals(kind({"a": ["x"]}))


@pytest.mark.parametrize(("frame", "advice"), [({}, "make one of it"), (pd.Series(), "to_dates")])
def test_what_is_no_table(frame, advice):
    with pytest.raises(TypeError, match=advice):
        unriddle.convert(frame)


def test_a_result_is_independent_of_the_callers_table():
    frame = pd.DataFrame({"paid": ["25/03/2021"], "amount": [1], "sent": pd.to_datetime(["2021"])})
    before = frame.copy(deep=True)
    result = unriddle.convert(frame)
    result.loc[0, "amount"] = 2
    sent = unriddle.to_dates(frame["sent"])
    sent.iloc[0] = pd.Timestamp("1999")
    assert frame.equals(before)
