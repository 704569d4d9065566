"""Evidence in parts."""

import functools
import itertools
import pickle
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import unriddle
from unriddle import Evidence

PARTS = [["03/04/2021", None], pl.Series(["05/06/2021 10:00"]), pa.array(["NA", "25/03/2021"])]


def test_parts_merge_in_any_order_after_pickling():
    stored = [pickle.dumps(Evidence(part=n).update(part)) for n, part in enumerate(PARTS)]
    for order in itertools.permutations(stored):
        found = functools.reduce(Evidence.merge, map(pickle.loads, order)).finish()
        assert (found.verdict, found.order, found.dates, found.missing) == ("proved", "dmy", 3, 2)
        assert str(found.witnesses[0]) == 'part 2, row 1: "25/03/2021"  no date as MDY'


def test_rows_count_on_and_finish_leaves_it_usable():
    evidence = Evidence().update(PARTS[0])
    assert evidence.finish().verdict == "undecided"
    evidence = pickle.loads(pickle.dumps(evidence))
    assert evidence.update(PARTS[2]).finish().witnesses[0].row == 3


def test_the_name_of_a_series_counts_as_in_infer():
    series = pd.Series(["25/03/2021"], name="paid (mm/dd/yyyy)")
    found = Evidence().update(series).finish()
    assert (found.verdict, repr(found)) == ("undecided", repr(unriddle.infer(series)))


def test_every_chunk_gets_the_type_of_the_whole():
    found = functools.reduce(Evidence.update, PARTS, Evidence()).finish()
    found = pickle.loads(pickle.dumps(found))
    assert found.to_dates(PARTS[0]) == [datetime(2021, 4, 3), None]


def test_neither_offsets_nor_fractions_give_chunks_different_types():
    texts = ["2021-03-25 10:00+01:00", "2021-03-29 10:00:00.123456789+02:00"]
    found = unriddle.infer(texts)
    with pytest.warns(unriddle.DateWarning, match="is in UTC now"):
        chunks = [found.to_dates(pa.array([text])) for text in texts]
    assert [chunk.type for chunk in chunks] == [pa.timestamp("ns", "UTC")] * 2
    assert [chunk[0].value for chunk in chunks] == [pd.Timestamp(text).value for text in texts]


def test_an_inference_refuses_cells_unlike_its_own():
    found = unriddle.infer(["25/03/2021"])
    assert found.to_dates(["03/04/2021"]) == [date(2021, 4, 3)]
    for text in ("03/25/2021", "03.04.2021", "03/04/2021 10:00"):
        with pytest.raises(unriddle.InvalidDate, match=f"row 1 .index 'b'.: \"{text}\""):
            found.to_dates(pd.Series([None, text], index=["a", "b"]))


def test_new_cells_get_no_century_that_was_never_settled():
    with pytest.raises(unriddle.InvalidDate, match='(?s)does not settle.*row 0: "03/04/99"'):
        unriddle.infer(["25/03/2021"]).to_dates(["03/04/99"])
    found = unriddle.infer(["25/03/2021"], years=(1950, 2049))
    assert found.to_dates(["03/04/99"]) == [date(1999, 4, 3)]


def test_an_inference_says_where_an_order_goes():
    with pytest.raises(TypeError, match="pass it to unriddle.Evidence"):
        unriddle.infer(["03/04/2021"]).to_dates(["03/04/2021"], order="dmy")


def test_only_like_keywords_merge(monkeypatch):
    with pytest.raises(ValueError, match="different options"):
        Evidence(order="dmy").merge(Evidence())
    earlier = Evidence().update(["03/04/2021"])
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1900000000")
    assert earlier.merge(Evidence().update(["25/03/2021"])).update(["1/2/2021"]).finish().dates == 3


def test_a_pickle_of_version_1_opens():
    stored = (Path(__file__).parents[2] / "fixtures/released/evidence-1.json").read_bytes()

    class Released:
        def __reduce__(self):
            state = (stored, "paid", 0, 5, False)
            return object.__new__, (unriddle.Evidence,), state

    found = pickle.loads(pickle.dumps(Released())).update(["01/02/2021"]).finish()
    assert (found.verdict, found.order, found.dates, found.invalid) == ("proved", "dmy", 4, 1)


def test_evidence_from_a_later_release_is_refused():
    stored = pickle.dumps(Evidence()).replace(b'"version":2', b'"version":9')
    with pytest.raises(ValueError, match="version 9"):
        pickle.loads(stored)


def test_threads_lose_no_update():
    evidence, chunk = Evidence(), pl.Series(["25/03/2021"] * 20_000)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(evidence.update, [chunk] * 20))
    assert evidence.finish().dates == 400_000
