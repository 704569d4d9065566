"""Columns that have a date type already."""

from datetime import date, datetime, timedelta

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import unriddle

SOUND = [datetime(2021, 1, 1, 9, 30) + timedelta(days=3 * step) for step in range(100)]
SWAPPED = [day.replace(month=day.day, day=day.month) if day.day <= 12 else day for day in SOUND]

FRAMES = {
    "pandas": lambda days: pd.DataFrame({"at": days}),
    "pandas in a zone": lambda days: pd.DataFrame({"at": pd.DatetimeIndex(days, tz="Asia/Tokyo")}),
    "pandas on Arrow": lambda days: pa.table({"at": days}).to_pandas(types_mapper=pd.ArrowDtype),
    "polars": lambda days: pl.DataFrame({"at": [day.date() for day in days]}),
    "lazy in a zone": lambda days: pl.LazyFrame({"at": days}).select(
        pl.col("at").dt.replace_time_zone("Europe/Paris")
    ),
    "arrow": lambda days: pa.table({"at": pa.array([*days, None], "timestamp[s]")}),
    "arrow in a zone": lambda days: pa.table(
        pl.DataFrame({"at": days}).select(pl.col("at").dt.replace_time_zone("Europe/Paris"))
    ),
}


def arrow(frame):
    return pa.table(frame.collect() if isinstance(frame, pl.LazyFrame) else frame)


@pytest.mark.parametrize("make", FRAMES.values(), ids=FRAMES)
def test_swapped_days_are_warned_of_and_mended_only_when_asked(make):
    assert arrow(unriddle.convert(make(SOUND))) == arrow(make(SOUND))
    assert "swapped" in unriddle.infer(make(SWAPPED)).skipped["at"]
    with pytest.warns(unriddle.DateWarning, match="(?s)swapped.*unswap=True"):
        assert arrow(unriddle.convert(make(SWAPPED))) == arrow(make(SWAPPED))
    with pytest.warns(unriddle.DateWarning, match="swapped"):
        assert arrow(unriddle.convert(make(SWAPPED), unswap=True)) == arrow(make(SOUND))
    with pytest.warns(unriddle.DateWarning, match="is left as it is"):
        assert arrow(unriddle.convert(make(SOUND), unswap=True)) == arrow(make(SOUND))


def test_one_column_and_keywords_that_are_for_text():
    with pytest.warns(unriddle.DateWarning, match="swapped"):
        assert unriddle.to_dates(pd.Series(SWAPPED), order="ydm").tolist() == SWAPPED
    with pytest.warns(unriddle.DateWarning, match="swapped"):
        assert unriddle.to_dates(pd.DatetimeIndex(SWAPPED), unswap=True).tolist() == SOUND
    assert unriddle.infer(pl.Series(SOUND)).range[0] == date(2021, 1, 1)
