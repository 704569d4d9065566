#!/usr/bin/env python3
"""Times `unriddle dates convert` from xlsx to xlsx beside the same edit in openpyxl, in one run.

pip install openpyxl xlsxwriter
cargo build --release && python3 benches/workbook.py [ROWS]
"""

import datetime
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PROGRAM = Path(__file__).parents[1] / "target/release/unriddle"


def write(path: str, rows: str) -> None:
    """With shared strings, as Excel writes them."""
    import xlsxwriter

    rng, first = random.Random(1), datetime.date(2000, 1, 1)
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["id", "paid", "name", "amount"])
        for row in range(1, int(rows) + 1):
            paid = first + datetime.timedelta(days=rng.randrange(9000))
            sheet.write_row(row, 0, [row, f"{paid:%d/%m/%Y}", f"customer {row}", rng.random()])


def edit(source: str, out: str) -> None:
    import openpyxl

    book = openpyxl.load_workbook(source)
    for (cell,) in book.active.iter_rows(min_row=2, min_col=2, max_col=2):
        day, month, year = map(int, cell.value.split("/"))
        cell.value = datetime.date(year, month, day)
    book.save(out)


def measure(*command: object) -> tuple[float, float]:
    """Seconds, and the most MiB in use."""
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(list(map(str, command))).pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def main(rows: str = "1000000") -> None:
    with tempfile.TemporaryDirectory() as folder:
        source, out = f"{folder}/in.xlsx", f"{folder}/out.xlsx"
        # Each step is a process, as a child starts with the peak memory of its parent.
        measure(sys.executable, __file__, "write", source, rows)
        own = measure(PROGRAM, "dates", "convert", source, "-o", out)
        peer = measure(sys.executable, __file__, "edit", source, out)
    for name, (seconds, memory) in (("unriddle", own), ("openpyxl", peer)):
        print(f"{name:9}{seconds:7.1f} s {memory:6.0f} MiB")
    print(f"unriddle takes {own[0] / peer[0]:.3f}")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["write", path, rows]:
            write(path, rows)
        case ["edit", source, out]:
            edit(source, out)
        case arguments:
            main(*arguments)
