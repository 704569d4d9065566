"""Polars's LazyFrame."""

from datetime import date, datetime

import polars as pl
import pytest

import unriddle


def test_the_only_witness_is_in_the_last_batch_and_the_result_is_lazy(tmp_path):
    path = tmp_path / "bills.csv"
    path.write_text("id,^paid$\n" + "1,03/04/2021\n" * 600_000 + "2,04/25/2021\n")
    rows = pl.scan_csv(path)
    assert unriddle.infer(rows)["^paid$"].witnesses[0].row == 600_000
    result = unriddle.convert(rows)
    assert result.collect_schema() == {"id": pl.Int64, "^paid$": pl.Date}
    assert result.tail(2).collect().rows() == [(1, date(2021, 3, 4)), (2, date(2021, 4, 25))]
    path.write_text("id,^paid$\n3,04/26/2021\n")
    assert result.collect().rows() == [(3, date(2021, 4, 26))]


def test_it_gives_what_the_collected_frame_gives():
    frame = pl.DataFrame(
        {
            "born": ["03/02/21", "11/07/21", None],
            "year": [1921, 2021, None],
            "month": ["March", "November", None],
            "at": ["25/03/2021 10:00:00.123456789", "26/03/2021", "NA"],
            "tags": [[1], [], None],
            "seen": [datetime(2021, 3, 25)] * 3,
        }
    )
    assert unriddle.convert(frame.lazy()).collect().equals(unriddle.convert(frame))


def test_refusals_come_at_the_call():
    with pytest.raises(unriddle.Undecided):
        unriddle.convert(pl.LazyFrame({"paid": ["03/04/2021"]}))
    with pytest.raises(unriddle.InvalidDate, match="(?s)leap second.*row 1"):
        unriddle.convert(pl.LazyFrame({"at": ["30/12/2016 10:00:00", "31/12/2016 23:59:60"]}))
