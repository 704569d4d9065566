#!/usr/bin/env python3
"""Times each command at one size and at ten times that, and on input past its limit.

    cargo build --release && benches/scaling.py

Peak memory comes from GNU time. Each run has 1 GiB of address space.
"""

import io
import random
import resource
import subprocess
import tempfile
import time
import wave
import zipfile
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

PROGRAM = str(Path(__file__).parent.parent / "target" / "release" / "unriddle")
FIXTURES = Path(__file__).parent.parent / "fixtures" / "workbooks"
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


def changed_workbook(name: str, part: str, start: str, end: str, rows: Iterable[str]) -> bytes:
    """A fixture, with `rows` in place of what `part` has between `start` and `end`."""
    out = io.BytesIO()
    with (
        zipfile.ZipFile(FIXTURES / name) as old,
        zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for entry in old.namelist():
            content = old.read(entry).decode()
            if entry == part:
                before = content[: content.index(">", content.index(start)) + 1]
                content = before + "".join(rows) + content[content.index(end) :]
            new.writestr(entry, content)
    return out.getvalue()


def cells_of(rows: int, cell: str, row: str) -> Iterable[str]:
    lines = table(rows).decode().splitlines()
    return (row.format("".join(map(cell.format, line.split(",")))) for line in lines)


def xlsx(rows: Iterable[str]) -> bytes:
    part = "xl/worksheets/sheet1.xml"
    return changed_workbook("bills.xlsx", part, "<sheetData", "</sheetData>", rows)


def ods(rows: Iterable[str]) -> bytes:
    return changed_workbook("values.ods", "content.xml", "<table:table ", "</table:table>", rows)


XLSX_TEXT = 't="inlineStr"><is><t>{}</t></is></c>'
ODS_CELL = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'


def full_xlsx(rows: int) -> bytes:
    return xlsx(cells_of(rows, f"<c {XLSX_TEXT}", "<row>{}</row>"))


def full_ods(rows: int) -> bytes:
    return ods(cells_of(rows, ODS_CELL, "<table:table-row>{}</table:table-row>"))


def far_xlsx_cell(row: int) -> bytes:
    return xlsx([f'<row r="{row}"><c r="XFD{row}" {XLSX_TEXT.format("x")}</row>'])


def repeated_ods_row(rows: int) -> bytes:
    cell = ODS_CELL.format("25/03/2021")
    return ods([f'<table:table-row table:number-rows-repeated="{rows}">{cell}</table:table-row>'])


def store(positions: int) -> bytes:
    records = (f"lost 4 {4 * n + 3} {4 * n + 5}".encode() for n in range(1, 1001))
    lines = [b"%s #%08x\n" % (record, zlib.crc32(record)) for record in records]
    return b"unriddle-store 1\n" + b"".join(lines) * (positions // len(lines))


def certificate(numbers: int) -> bytes:
    return b"sylver-certificate 1\nposition" + b" 5" * numbers + b"\nlost by hutchings\n"


def blank_png(side: int) -> bytes:
    def chunk(body: bytes) -> bytes:
        return (len(body) - 4).to_bytes(4, "big") + body + zlib.crc32(body).to_bytes(4, "big")

    head = b"IHDR" + side.to_bytes(4, "big") * 2 + b"\x01\0\0\0\0"
    pixels = zlib.compress(bytes(side * (1 + side // 8)))
    return b"\x89PNG\r\n\x1a\n" + chunk(head) + chunk(b"IDAT" + pixels) + chunk(b"IEND")


def silence(minutes: int) -> bytes:
    out = io.BytesIO()
    with wave.open(out, "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(minutes * 60 * 2 * 8000))
    return out.getvalue()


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
    Job("dates infer --sheet 1", "rows of xlsx", 30_000, full_xlsx),
    Job("dates infer --sheet 1", "rows of ods", 30_000, full_ods),
    Job("staves notes", "messages in PNG", 1, staves("png")),
    Job("staves notes", "messages in WAV", 1, staves("wav")),
    Job("game moves --unbounded --outcome 5 --store {}", "positions", 30_000, store),
    Job("game verify", "numbers", 30_000, certificate),
]

PAST_LIMITS = [
    Job("dates infer --sheet 1", "rows of xlsx", 1_000_000, far_xlsx_cell, 4),
    Job("dates infer --sheet 1", "rows of ods", 99_000_000, repeated_ods_row, 4),
    Job("staves notes", "pixels along each side", 16_000, blank_png, 4),
    Job("staves notes", "minutes of WAV", 60, silence, 4),
    Job("game moves --unbounded --outcome 5 --store {}", "positions", 5_000_000, store, 4),
    Job("game verify", "numbers", 50_000_000, certificate, 4),
]


def cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))


def run(job: Job, source: Path) -> tuple[float, float]:
    """The seconds and the peak mebibytes of one run."""
    peak = source.with_name("peak")
    command = ["time", "--quiet", "--format=%M", f"--output={peak}", PROGRAM]
    command += job.command.format(source).split()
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
            print(f"| `{job.command}` | {job.size:,} {job.unit} | {' | '.join(cells)} |", flush=True)
        for job in PAST_LIMITS:
            source.write_bytes(job.make(job.size))
            seconds, mebibytes = run(job, source)
            cost = f"{seconds * 1000:,.0f} ms and {mebibytes:.0f} MiB"
            print(f"`{job.command}` refuses {job.size:,} {job.unit} in {cost}")


if __name__ == "__main__":
    main()
