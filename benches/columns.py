#!/usr/bin/env python3
"""Times `unriddle dates convert` beside Polars and DuckDB, in one run, on several kinds of table.

    pip install polars duckdb
    cargo build --release && benches/columns.py [KIND...]

The peers are told the formats and are timed without their start-up. unriddle has to find the date
columns and prove their formats, and is timed as a whole process.
"""

import datetime
import filecmp
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import duckdb
import polars

ROUNDS = 7
PROGRAM = Path(__file__).parent.parent / "target" / "release" / "unriddle"
DAY, STAMP = "%d/%m/%Y", "%m/%d/%Y %H:%M:%S"
ISO_STAMP = "%Y-%m-%dT%H:%M:%S"
RNG = random.Random(1)
DAYS = [datetime.date(1950, 1, 1) + datetime.timedelta(days=n) for n in range(27_000)]
DAY_FIRST = [f"{day:{DAY}}" for day in DAYS]
MONTH_FIRST = [f"{day:%m/%d/%Y}" for day in DAYS]
LATIN = "Zoë Müller José Nowak Łukasz O'Neill Smith Ångström Dubois García".split()
OTHER = "Иванов Москва улица 東京都 山田太郎 서울시 Αθήνα القاهرة กรุงเทพ मुंबई".split()


@dataclass
class Kind:
    rows: int
    header: str
    row: Callable[[int], str]
    formats: dict[str, str]


def stamp() -> str:
    hour, minute, second = RNG.randrange(24), RNG.randrange(60), RNG.randrange(60)
    return f"{RNG.choice(MONTH_FIRST)} {hour:02}:{minute:02}:{second:02}"


def numbers(n: int) -> str:
    return f"{n},{RNG.choice(DAY_FIRST)},{RNG.uniform(0, 9999):.2f}"


def order(n: int, words: list[str]) -> str:
    a, b, c, d = RNG.choices(words, k=4)
    address = f'"{RNG.randrange(200)} {c}, {d}"'
    return f"A-{n},{a} {b},{address},{RNG.choice(DAY_FIRST)},{stamp()},{RNG.uniform(0, 999):.2f}"


def wide(n: int) -> str:
    cells = (f"{RNG.choice(LATIN)},{RNG.randrange(10**6)},{RNG.random():.3f}" for _ in range(66))
    return f"{n},{RNG.choice(DAY_FIRST)},{','.join(cells)}"


ORDERS = "id,name,address,date,shipped,sum"
KINDS = {
    "orders": Kind(2_000_000, ORDERS, lambda n: order(n, LATIN), {"date": DAY, "shipped": STAMP}),
    "scripts": Kind(1_500_000, ORDERS, lambda n: order(n, OTHER), {"date": DAY, "shipped": STAMP}),
    "numbers": Kind(5_000_000, "id,date,amount", numbers, {"date": DAY}),
    "wide": Kind(100_000, "id,date," + ",".join(f"c{n}" for n in range(198)), wide, {"date": DAY}),
}


def write(path: Path, kind: Kind, rows: range) -> None:
    with path.open("w", encoding="utf-8") as table:
        table.write(kind.header + "\n")
        table.writelines(kind.row(n) + "\n" for n in rows)


def unriddle(*arguments: str | Path) -> None:
    subprocess.run([PROGRAM, "dates", "convert", *arguments], check=True, capture_output=True)


def with_polars(table: Path, kind: Kind, out: Path) -> None:
    texts = [(polars.col(name).str, form) for name, form in kind.formats.items()]
    dates = [text.to_date(form) if form == DAY else text.to_datetime(form) for text, form in texts]
    rows = polars.scan_csv(table, infer_schema=False).with_columns(dates)
    rows.sink_csv(out, datetime_format=ISO_STAMP)


def with_duckdb(table: Path, kind: Kind, out: Path) -> None:
    dates = ", ".join(
        f"strptime({name}, '{form}'){'::DATE' * (form == DAY)} AS {name}"
        for name, form in kind.formats.items()
    )
    rows = duckdb.read_csv(str(table), all_varchar=True)
    query = rows.query("rows", f"SELECT * REPLACE ({dates}) FROM rows")
    query.write_csv(str(out), timestamp_format=ISO_STAMP)


def copy(table: Path, out: Path) -> None:
    """The limit: the bytes pass through a program, which does nothing with them."""
    with table.open("rb") as source, out.open("wb") as target:
        shutil.copyfileobj(source, target, 128 << 10)


def best_times(jobs: Mapping[str, Callable[[Path], object]], folder: Path) -> dict[str, float]:
    """Each job writes to the path in `folder` that has its name."""
    best = dict.fromkeys(jobs, float("inf"))
    for _ in range(ROUNDS):
        for job, run in jobs.items():
            shutil.rmtree(folder / job, ignore_errors=True)
            (folder / job).unlink(missing_ok=True)
            start = time.perf_counter()
            run(folder / job)
            best[job] = min(best[job], time.perf_counter() - start)
    return best


def beside_peers(kind: Kind, folder: Path) -> dict[str, float]:
    table = folder / "table.csv"
    write(table, kind, range(kind.rows))
    jobs: dict[str, Callable[[Path], None]] = {
        "unriddle": lambda out: unriddle(table, "-o", out),
        "Polars": lambda out: with_polars(table, kind, out),
        "DuckDB": lambda out: with_duckdb(table, kind, out),
        "a copy": lambda out: copy(table, out),
    }
    times = best_times(jobs, folder)
    for peer in ("Polars", "DuckDB"):
        if not filecmp.cmp(folder / "unriddle", folder / peer, shallow=False):
            sys.exit(f"the output of {peer} differs")
    return times


def many_files(folder: Path) -> dict[str, float]:
    """A thousand files of a thousand rows, beside as many rows in one."""
    (folder / "many").mkdir()
    for n in range(1000):
        write(folder / "many" / f"{n}.csv", KINDS["orders"], range(1000))
    write(folder / "one.csv", KINDS["orders"], range(1000 * 1000))
    jobs: dict[str, Callable[[Path], object]] = {
        "unriddle": lambda out: unriddle(folder / "many", "--out-dir", out),
        "a copy": lambda out: subprocess.run(["cp", "-r", folder / "many", out], check=True),
        "one file": lambda out: unriddle(folder / "one.csv", "-o", out),
    }
    return best_times(jobs, folder)


def main() -> None:
    print(f"Polars {polars.__version__}, DuckDB {duckdb.__version__}")
    for name in sys.argv[1:] or [*KINDS, "files"]:
        with tempfile.TemporaryDirectory() as path:
            folder = Path(path)
            times = many_files(folder) if name == "files" else beside_peers(KINDS[name], folder)
        own = times.pop("unriddle")
        ratios = ", ".join(f"{own / seconds:.2f} of {peer}" for peer, seconds in times.items())
        print(f"{name:8}{own:6.3f} s, {ratios}", flush=True)


if __name__ == "__main__":
    main()
