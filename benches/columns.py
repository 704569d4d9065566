#!/usr/bin/env python3
"""Times `unriddle dates convert` beside Polars, DuckDB and a plain copy, in one run.

    pip install polars duckdb
    cargo build --release && benches/columns.py [TABLE.csv]

The table has a header and a DD/MM/YYYY column named `date`. Without one, five million rows are
generated. The peers are told the format and are timed without their start-up; unriddle has to
prove the format, and is timed as a whole process.
"""

import datetime
import filecmp
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import duckdb
import polars

ROWS = 5_000_000
ROUNDS = 7
PROGRAM = Path(__file__).parent.parent / "target" / "release" / "unriddle"


def generate(path: Path) -> None:
    rng = random.Random(1)
    first = datetime.date(1950, 1, 1)
    days = [f"{first + datetime.timedelta(days=n):%d/%m/%Y}" for n in range(27_000)]
    with path.open("w") as table:
        table.write("id,date,amount\n")
        table.writelines(f"{n},{rng.choice(days)},{rng.uniform(0, 9999):.2f}\n" for n in range(ROWS))


def with_unriddle(table: Path, out: Path) -> None:
    subprocess.run([PROGRAM, "dates", "convert", table, "-o", out], check=True, capture_output=True)


def with_polars(table: Path, out: Path) -> None:
    date = polars.col("date").str.to_date("%d/%m/%Y")
    polars.scan_csv(table, infer_schema=False).with_columns(date).sink_csv(out)


def with_duckdb(table: Path, out: Path) -> None:
    query = "SELECT * REPLACE (strptime(date, '%d/%m/%Y')::DATE AS date) FROM rows"
    duckdb.read_csv(str(table), all_varchar=True).query("rows", query).write_csv(str(out))


def copy(table: Path, out: Path) -> None:
    shutil.copyfile(table, out)


def main() -> None:
    jobs: dict[str, Callable[[Path, Path], None]] = {
        "unriddle": with_unriddle,
        "Polars": with_polars,
        "DuckDB": with_duckdb,
        "copy": copy,
    }
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        table = Path(sys.argv[1]) if len(sys.argv) > 1 else folder / "table.csv"
        if len(sys.argv) == 1:
            generate(table)
        best = dict.fromkeys(jobs, float("inf"))
        for _ in range(ROUNDS):
            for job, run in jobs.items():
                (folder / job).unlink(missing_ok=True)
                start = time.perf_counter()
                run(table, folder / job)
                best[job] = min(best[job], time.perf_counter() - start)
        for peer in ("Polars", "DuckDB"):
            if not filecmp.cmp(folder / "unriddle", folder / peer, shallow=False):
                sys.exit(f"the output of {peer} differs")
    print(f"Polars {polars.__version__}, DuckDB {duckdb.__version__}")
    for job, seconds in best.items():
        print(f"{job:9}{seconds:6.3f} s   unriddle takes {best['unriddle'] / seconds:.2f} of this")


if __name__ == "__main__":
    main()
