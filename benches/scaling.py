#!/usr/bin/env python3
"""Times each command at one size and at ten times that, and prints the table of docs/performance.md.

    cargo build --release && benches/scaling.py

Peak memory comes from GNU time. Each run has 1 GiB of address space.
"""

import random
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

PROGRAM = str(Path(__file__).parent.parent / "target" / "release" / "unriddle")
ROUNDS = 3
ADDRESS_SPACE = 1 << 30
SENTENCE = "MEET ME AT THE OLD BRIDGE WHEN THE MOON IS UP "


def batch(record: str) -> Callable[[int], bytes]:
    return lambda count: (f"{count}\n" + record * count).encode()


def table(rows: int, columns: int = 1, time_of_day: bool = False, typo: str = "") -> bytes:
    rng = random.Random(1)

    def cell() -> str:
        date = f"{rng.randint(1, 28):02}/{rng.randint(1, 12):02}/{rng.randint(1950, 2024)}"
        clock = f" {rng.randrange(24):02}:{rng.randrange(60):02}:{rng.randrange(60):02}"
        return typo if typo and rng.random() < 0.4 else date + clock * time_of_day

    header = ",".join(["id", *(f"date{column}" for column in range(columns))])
    proof = ",".join(["0", *["25/03/2021"] * columns])
    lines = (",".join([str(row), *(cell() for _ in range(columns))]) for row in range(rows - 1))
    return "\n".join([header, proof, *lines, ""]).encode()


def text(messages: int) -> bytes:
    return f"{SENTENCE}\n".encode() * messages


def encoded(lines: bytes, notation: str) -> bytes:
    command = [PROGRAM, "staves", "encode", "--to", notation]
    return subprocess.run(command, input=lines, capture_output=True, check=True).stdout


def staves(notation: str) -> Callable[[int], bytes]:
    return lambda messages: encoded(text(messages), notation)


def wide_stave(letters: int) -> bytes:
    return encoded((SENTENCE * letters)[:letters].encode(), "ascii")


class Job(NamedTuple):
    command: str
    unit: str
    size: int
    make: Callable[[int], bytes]
    status: int = 0


JOBS = [
    Job("dates decode", "dates", 300_000, batch("010203\n")),
    Job("game solve", "positions", 300_000, batch("5\n2 3 4 5 7\n")),
    Job("dates infer", "rows", 300_000, table),
    Job("dates convert", "rows", 300_000, table),
    Job("dates convert", "timestamps", 300_000, lambda rows: table(rows, time_of_day=True)),
    Job("dates convert --order dmy", "date columns of 100 rows", 1_000, lambda columns: table(100, columns)),
    Job("dates convert", "rows, 40% invalid", 300_000, lambda rows: table(rows, typo="31/31/99"), 1),
    Job("staves encode", "messages", 2_000, text),
    Job("staves encode --to svg", "messages", 2_000, text),
    Job("staves encode --to wav", "messages", 20, text),
    Job("staves decode", "ASCII staves", 2_000, staves("ascii")),
    Job("staves decode", "letters on one stave", 30_000, wide_stave),
    Job("staves decode", "ABC tunes", 2_000, staves("abc")),
    Job("staves decode", "MIDI messages", 2_000, staves("midi")),
    Job("staves convert --to midi", "ASCII staves", 2_000, staves("ascii")),
    Job("staves explain", "ASCII staves", 2_000, staves("ascii")),
    Job("staves crack", "ASCII staves", 2_000, staves("ascii")),
]


def cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))


def run(job: Job, source: Path) -> tuple[float, float]:
    """The seconds and the peak mebibytes of one run."""
    peak = source.with_name("peak")
    command = ["time", "--quiet", "--format=%M", f"--output={peak}", PROGRAM, *job.command.split()]
    with source.open("rb") as stdin:
        start = time.perf_counter()
        done = subprocess.run(
            command,
            stdin=stdin,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            preexec_fn=cap_memory,
        )
        seconds = time.perf_counter() - start
    if done.returncode != job.status:
        raise SystemExit(f"{job.command} exited with {done.returncode}:\n{done.stderr.decode()}")
    return seconds, int(peak.read_text()) / 1024


def main() -> None:
    print("| command | input | time | memory | time at 10× | memory at 10× |")
    print("|---|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "input"
        for job in JOBS:
            cells = []
            for size in (job.size, 10 * job.size):
                source.write_bytes(job.make(size))
                seconds, mebibytes = min(run(job, source) for _ in range(ROUNDS))
                cells += [f"{seconds * 1000:,.0f} ms", f"{mebibytes:.0f} MiB"]
            print(f"| `{job.command}` | {job.size:,} {job.unit} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
