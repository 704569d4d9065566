#!/usr/bin/env python3
"""Times `unriddle.to_dates` beside Polars and pandas, in one run.

    pip install . polars pandas pyarrow
    benches/frames.py [TABLE.csv]

The table has a DD/MM/YYYY column named `date`. Without one, five million rows are generated. The
peers are told the format, and unriddle has to prove it. Two more columns show other shapes: one
has the same dates with month names, and one has a time in each cell. For those, Polars runs
without its cache, which is its faster setting.
"""

import datetime
import random
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pandas
import polars

import unriddle

ROWS = 5_000_000
ROUNDS = 9
#: A slow peer gets fewer rounds.
MOST_SECONDS = 10
PATTERN = "%d/%m/%Y"


def generated() -> polars.Series:
    first = datetime.date(1950, 1, 1)
    days = [f"{first + datetime.timedelta(days=n):{PATTERN}}" for n in range(27_000)]
    return polars.Series("date", random.Random(1).choices(days, k=ROWS))


def compare(name: str, ours: Callable[[], Any], theirs: Callable[[], Any]) -> None:
    """Prints the best wall time and the best CPU time of each side, which take turns."""
    walls: list[list[float]] = [[], []]
    cpus: list[list[float]] = [[], []]
    results: list[Any] = [None, None]
    while len(walls[1]) < ROUNDS and sum(walls[1]) < MOST_SECONDS:
        for side, run in enumerate((ours, theirs)):
            wall, cpu = time.perf_counter(), time.process_time()
            results[side] = run()
            walls[side].append(time.perf_counter() - wall)
            cpus[side].append(time.process_time() - cpu)
    if not results[0].equals(results[1]):
        sys.exit(f"{name}: the results differ")
    figures = (
        f"{clock} {min(own):.3f} s, peer {min(peer):.3f} s, ratio {min(own) / min(peer):.2f}"
        for clock, (own, peer) in (("wall", walls), ("CPU", cpus))
    )
    print(f"{name:22}{';  '.join(figures)}")


def added_memory(run: Callable[[], Any]) -> str:
    """How far the peak of resident memory rises, which only Linux tells."""

    def peak() -> int:
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])

    if sys.platform != "linux":
        return "an unknown amount"
    # Polars takes some seconds to give back what it needed to read the table.
    time.sleep(15)
    Path("/proc/self/clear_refs").write_text("5")
    before = peak()
    run()
    return f"{(peak() - before) / 1024:.1f} MiB"


def main() -> None:
    if len(sys.argv) > 1:
        texts = polars.read_csv(sys.argv[1], infer_schema=False)["date"]
    else:
        texts = generated()
    print(f"Polars {polars.__version__}, pandas {pandas.__version__}, {len(texts):,} rows")
    memory = added_memory(lambda: unriddle.to_dates(texts))
    print(f"to_dates adds {memory}, for a result of {len(texts) * 4 / 2**20:.1f} MiB")

    compare("Polars", lambda: unriddle.to_dates(texts), lambda: texts.str.to_date(PATTERN))
    compare(
        "Polars, cache=False",
        lambda: unriddle.to_dates(texts),
        lambda: texts.str.to_date(PATTERN, cache=False),
    )
    for name, series in (("str", texts.to_pandas()), ("object", texts.to_pandas().astype(object))):
        compare(
            f"pandas, {name}",
            partial(unriddle.to_dates, series),
            partial(pandas.to_datetime, series, format=PATTERN),
        )

    dates = texts.str.to_date(PATTERN)
    named = dates.dt.to_string("%-d %B %Y")
    compare(
        "Polars, month names",
        lambda: unriddle.to_dates(named),
        lambda: named.str.to_date("%d %B %Y", cache=False),
    )
    seconds = polars.int_range(len(texts), eager=True) * 7919 % 86_400
    moments = dates.cast(polars.Datetime("us")) + (seconds * 10**6).cast(polars.Duration("us"))
    timed = moments.dt.to_string(f"{PATTERN} %H:%M:%S")
    compare(
        "Polars, with times",
        lambda: unriddle.to_dates(timed),
        lambda: timed.str.to_datetime(f"{PATTERN} %H:%M:%S", cache=False),
    )


if __name__ == "__main__":
    main()
