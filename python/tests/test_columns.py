"""Each kind of column gives the same dates, in a column of its own kind."""

import random
import subprocess
import sys
from datetime import date, datetime, timedelta

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import unriddle

TEXTS = ["03/04/2021", None, "25/03/2021", "NA", "", "1 September 1966", "03/04/2021"]
DATES = [date(2021, 4, 3), None, date(2021, 3, 25), None, None, date(1966, 9, 1), date(2021, 4, 3)]

STRINGS = [pa.string(), pa.large_string(), pa.string_view()]
KEYS = [pa.int8(), pa.int16(), pa.int32(), pa.int64(), pa.uint8(), pa.uint32(), pa.uint64()]


def dictionary(texts, keys, strings):
    """With an invalid value that no row has, and with nulls among the keys and the values."""
    values = ["unused", *dict.fromkeys(texts)]
    indices = [None if text == "" else values.index(text) for text in texts]
    return pa.DictionaryArray.from_arrays(pa.array(indices, keys), pa.array(values, strings))


def plain(series):
    return [None if pd.isna(moment) else moment.date() for moment in series]


@pytest.mark.parametrize("strings", STRINGS, ids=str)
@pytest.mark.parametrize("keys", [None, *KEYS], ids=str)
def test_arrow_arrays_slices_and_chunks(strings, keys):
    def make(texts):
        return pa.array(texts, strings) if keys is None else dictionary(texts, keys, strings)

    expected = pa.array(DATES, pa.date32())
    assert unriddle.to_dates(make(TEXTS)).equals(expected)
    padded = make(["junk"] * 11 + TEXTS + ["junk"]).slice(11, len(TEXTS))
    assert unriddle.to_dates(padded).equals(expected)
    chunks = pa.chunked_array([make([]), make(TEXTS[:2]), make([]), padded.slice(2), make([])])
    result = unriddle.to_dates(chunks)
    result.validate(full=True)
    assert result.equals(pa.chunked_array([expected]))


@pytest.mark.parametrize(
    "kind", [pl.String, pl.Categorical, pl.Enum(sorted(set(TEXTS) - {None})), pl.Object], ids=str
)
def test_polars(kind):
    series = pl.concat([pl.Series("paid", part, kind) for part in (TEXTS[:2], TEXTS[2:])])
    result = unriddle.to_dates(series)
    assert (result.name, result.dtype, result.to_list()) == ("paid", pl.Date, DATES)


@pytest.mark.parametrize(
    "kind", [object, "str", "string[python]", "string[pyarrow]", "category", "Sparse[object]"]
)
def test_pandas_keeps_the_name_and_the_index(kind):
    series = pd.Series(TEXTS, index=list("aabcdef"), name=("paid", 1), dtype=kind)
    series.attrs = {"source": "bank"}
    result = unriddle.to_dates(series)
    assert (result.name, result.dtype, plain(result)) == (("paid", 1), "datetime64[us]", DATES)
    assert result.index.equals(series.index)
    assert result.attrs == series.attrs
    result.iloc[0] = pd.NaT
    assert plain(result) == [None, *DATES[1:]]


def test_pandas_backed_by_arrow_stays_so():
    result = unriddle.to_dates(pd.Series(TEXTS, dtype=pd.ArrowDtype(pa.string())))
    assert result.equals(pd.Series(DATES, dtype=pd.ArrowDtype(pa.date32())))


def test_a_pandas_index():
    result = unriddle.to_dates(pd.Index(TEXTS, name="day"))
    assert (type(result), result.name, plain(result)) == (pd.DatetimeIndex, "day", DATES)


@pytest.mark.parametrize("make", [list, tuple, iter, lambda texts: np.array(texts, object)])
def test_any_other_iterable_gives_a_list(make):
    assert unriddle.to_dates(make(TEXTS)) == DATES


def test_another_producer_gets_an_arrow_array():
    class Producer:
        __arrow_c_array__ = pa.array(TEXTS).__arrow_c_array__

    assert pa.array(unriddle.to_dates(Producer())).to_pylist() == DATES


def test_objects_of_every_kind():
    nulls = [None, float("nan"), pd.NA, pd.NaT, np.nan, np.datetime64("NaT")]
    days = ["25/03/2021", b"25/03/2021", date(2021, 3, 25), np.datetime64("2021-03-25")]
    days += [20210325, 20210325.0, np.int64(20210325)]
    assert unriddle.to_dates(nulls + days) == [None] * 6 + [date(2021, 3, 25)] * 7


@pytest.mark.parametrize(
    "values",
    [
        pd.Series([20210325, None]),
        pd.Series([20210325, None], dtype="Int64"),
        pd.Series([20210325, None], dtype=np.dtype("float64").newbyteorder()),
        pl.Series([20210325, None], dtype=pl.UInt32),
        pl.Series([20210325, None], dtype=pl.Decimal(8, 0)),
        pa.array([20210325, None]).dictionary_encode(),
    ],
)
def test_numbers_are_read_as_their_digits(values):
    found = unriddle.infer(values)
    assert (found.range, found.missing) == ((date(2021, 3, 25),) * 2, 1)


@pytest.mark.parametrize("rows", [0, 2])
def test_columns_without_values(rows):
    nulls = [None] * rows
    assert unriddle.to_dates(nulls) == nulls
    assert unriddle.to_dates(pa.nulls(rows)).equals(pa.array(nulls, pa.date32()))
    assert unriddle.to_dates(pl.Series(nulls)).equals(pl.Series(nulls, dtype=pl.Date))
    for kind in (object, float, "category", "str"):
        result = unriddle.to_dates(pd.Series(nulls, dtype=kind))
        assert result.equals(pd.Series(nulls, dtype="datetime64[us]"))


@pytest.mark.parametrize(
    "values",
    [
        pd.Series([datetime(2021, 3, 4)]),
        pd.Series([datetime(2021, 3, 4)], dtype="category"),
        # Arrow would be given the number 18690.
        pd.Series([pd.Period("2021-03-04")]),
        pl.Series([date(2021, 3, 4)]),
        pa.array([date(2021, 3, 4)]),
    ],
)
def test_dates_come_back_as_they_are(values):
    assert list(unriddle.to_dates(values, order="mdy")) == list(values)
    with pytest.warns(unriddle.DateWarning, match="is left as it is"):
        assert list(unriddle.to_dates(values, unswap=True)) == list(values)


def test_years_that_nanoseconds_cannot_reach():
    ends = [date(1066, 10, 14), date(9999, 12, 31)]
    assert plain(unriddle.to_dates(pd.Series(["14/10/1066", "31/12/9999"]))) == ends


@pytest.mark.parametrize("name", [None, 0, pd.NA, ("paid", 1)], ids=repr)
def test_any_name_is_kept(name):
    assert unriddle.to_dates(pd.Series(TEXTS, name=name)).name is name


def test_in_a_polars_expression():
    dated = pl.col("paid").map_batches(unriddle.to_dates, return_dtype=pl.Date)
    assert pl.LazyFrame({"paid": TEXTS}).select(dated).collect()["paid"].to_list() == DATES


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ("25/03/2021", "not one string"),
        (None, "not NoneType"),
        ({"25/03/2021"}, "not set"),
        (pl.col("paid"), "a proof needs every row"),
        (pd.DataFrame(), "unriddle.convert"),
        (pd.Series([True]), "the type bool"),
        (pa.array([[1]]), "the type list"),
        # The nearest float32 is 20210324.
        (pd.Series([20210325], dtype="float32"), "the type float32"),
        (pl.Series([20210325], dtype=pl.Float32), "the type Float32"),
    ],
)
def test_what_is_no_column(values, message):
    with pytest.raises(TypeError, match=message):
        unriddle.to_dates(values)


@pytest.mark.parametrize("distinct", [300, 150_000])
def test_long_columns_on_threads(distinct):
    """With few texts they are all remembered, and with many that is given up halfway."""
    days = [date(1700, 1, 1) + timedelta(n) for n in range(distinct)] + [None]
    dates = pl.Series(days).gather(random.Random(1).choices(range(len(days)), k=700_001))
    for pattern in ("%-d/%-m/%Y", "%-d %b %Y", "%A, %d %B %Y"):
        texts = dates.dt.to_string(pattern)
        found = unriddle.infer(texts)
        assert (found.dates, found.missing) == (dates.count(), dates.null_count())
        assert unriddle.to_dates(texts).equals(dates)


def test_the_only_witness_is_the_last_of_many_rows():
    texts = pl.Series(["03/04/2021", "soon"] * 300_000 + ["04/25/2021"])
    found = unriddle.infer(texts)
    assert (found.order, found.invalid, found.witnesses[0].row) == ("mdy", 300_000, 600_000)
    assert [cell.row for cell in found.witnesses[-3:]] == [1, 3, 5]
    with pytest.warns(unriddle.DateWarning, match="300,000 invalid cells"):
        result = unriddle.to_dates(texts, invalid="null")
    assert (result[0], result[-2], result.null_count()) == (date(2021, 3, 4), None, 300_000)


@pytest.mark.parametrize(
    ("absent", "code"),
    [
        ("numpy pandas polars pyarrow", "day = unriddle.to_dates(['25/03/2021'])[0]"),
        (
            "numpy pandas pyarrow",
            "import polars; day = unriddle.convert(polars.DataFrame({'a': ['25/03/2021']}))[0, 0]",
        ),
        (
            "polars pyarrow",
            (
                "import pandas; frame = pandas.DataFrame({'a': ['25/03/2021'], 'b': [1.5]});"
                "day = unriddle.convert(frame.astype({'a': 'category'})).a[0].date()"
            ),
        ),
    ],
)
def test_no_other_package_is_needed(absent, code):
    start = f"import sys; sys.modules.update(dict.fromkeys({absent.split()})); import unriddle"
    output = subprocess.check_output([sys.executable, "-c", f"{start}; {code}; print(day)"])
    assert output.strip() == b"2021-03-25"
