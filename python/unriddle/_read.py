"""Reads the table of a file."""

from __future__ import annotations

import csv
import io
import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, Unpack

from . import _conversion, _native, _options, _survey
from ._errors import DateWarning, GuessWarning, InvalidDate, Undecided, warn
from ._frames import frame_of

_WARNINGS = {"warning": DateWarning, "guess": GuessWarning}
#: The first kind that a file has is raised.
_ERRORS = {"io": OSError, "other": ValueError, "invalid": InvalidDate, "undecided": Undecided}

#: A refusal shows this many faults.
_MOST_SHOWN = 3

#: Errors about a whole file name these as the program's flags.
_FLAG = re.compile(r"--(sheet|table|encoding|delimiter|header|skip|years|unswap|layout|column)\b")


@_options.listed(_options.Options)
def read(
    path: str | os.PathLike[str],
    *,
    into: Literal["arrow", "pandas", "polars"] = "arrow",
    layout: str | os.PathLike[str] | None = None,
    columns: Iterable[str | int] | None = None,
    sheet: str | int | None = None,
    table: int | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    header: bool = False,
    no_header: bool = False,
    header_dates: bool = False,
    skip: int | None = None,
    **options: Unpack[_options.Options],
) -> Any:
    """The table in a CSV file or a workbook, gzipped or not, without its titles and footers.

    Its date columns have a date type, and all others are text. `into` picks a pyarrow Table, or a
    pandas or Polars DataFrame. `layout` is a file from `unriddle dates infer --save-layout`.
    The keywords from `sheet` to `skip` are the program's flags, and the rest are those of
    `convert`. A column goes by its name, or by its number from 1.
    """
    if into not in _READERS:
        raise ValueError(f'into={into!r} is not valid: write "arrow", "pandas" or "polars"')
    by_column = [given for given in options.values() if isinstance(given, Mapping)]
    named = list(dict.fromkeys(name for given in by_column for name in given))
    _options.check(options, _options.Options, named)
    if any(isinstance(options.get(keyword), Mapping) for keyword in ("guess", "invalid")):
        raise TypeError("guess and invalid take one value for a whole file")
    if layout is not None and columns is not None:
        raise TypeError("a layout names the columns, so columns= is not valid beside it")
    if os.path.isdir(path):
        raise IsADirectoryError(f"{os.fspath(path)!r} is a folder; read its files one by one")
    os.stat(path)

    def rule(name: Any) -> tuple[str | None, _native.Evidence]:
        own = _options.for_column(options, name)
        return None if name is None else str(name), _options.no_evidence(own)

    file = {"sheet": [] if sheet is None else str(sheet), "table": table, "skip": skip}
    file |= {"encoding": encoding, "delimiter": delimiter, "header": header}
    file |= {"no-header": no_header, "header-dates": header_dates}
    found = _native.read_table(
        {
            # To the program, `-` is standard input.
            "path": os.path.join(os.curdir, path) if os.fspath(path) == "-" else path,
            "layout": layout,
            "file": json.dumps(file),
            "columns": list(map(str, _survey.names(columns, []) or [])),
            "rules": list(map(rule, [None, *named])),
            "guess": bool(options.get("guess")),
            "makes_nulls": options.get("invalid") == "null",
        }
    )
    _report(found["messages"])
    if found["shape"] is None:
        raise ValueError(f"{os.fspath(path)!r} has no table")
    has_header, width, dates = found["shape"]
    text = io.BytesIO(found["csv"])
    names = next(csv.reader(line.decode() for line in text)) if has_header else [""] * width
    numbers = ",".join(map(str, range(width))) + "\n"
    frame = _READERS[into](numbers.encode() + text.read(), _distinct(names))
    return _with_dates(frame, dates, options)


def _report(messages: Sequence[tuple[str, str]]) -> None:
    def spelled(text: str) -> str:
        before, mark, advice = text.partition("help: ")
        return before + mark + _FLAG.sub(lambda flag: flag[1].replace("column", "columns"), advice)

    for kind, error in _ERRORS.items():
        if texts := [spelled(text) for own, text in messages if own == kind]:
            raise error("\n".join(texts[:_MOST_SHOWN]))
    for kind, text in messages:
        warn(spelled(text), _WARNINGS[kind])


def _distinct(names: Sequence[str]) -> list[str]:
    """A column without a name, or with that of an earlier one, gets its number."""
    taken, seen, distinct = set(names), Counter[str](), []
    for number, name in enumerate(names, 1):
        seen[name] += 1
        if not name or seen[name] > 1:
            name = f"{name or 'column'}_{number}"
            while name in taken:
                name += "_"
        taken.add(name)
        distinct.append(name)
    return distinct


def _with_dates(table: Any, positions: Sequence[int], options: Mapping[str, object]) -> Any:
    """Gives a date type to the columns at `positions`, which are in ISO 8601."""
    frame = frame_of(table)
    every, converted = frame.columns(), {}
    for position in positions:
        column = every[position]
        own = _options.for_column(options, position + 1) | _options.for_column(options, column.name)
        own = {
            keyword: own[keyword] for keyword in ("invalid", "unit", "offsets") if keyword in own
        }
        found = _survey.of_column(column, {"order": "ymd", "calendar": "gregorian"})
        # The file's own judgement has given these already.
        found._warnings = []
        try:
            [job] = _conversion.plan([found], own, [column])
        except InvalidDate as refusal:
            refusal.add_note("a cell has two dates or an unknown time; columns=[...] can omit it")
            refusal.add_note("it is shown as it was converted, and its row counts from 0")
            raise
        converted[position] = job.run(column)
    return frame.replaced(converted)


def _arrow(text: bytes, names: list[str]) -> Any:
    import pyarrow
    import pyarrow.csv

    kinds = dict.fromkeys(map(str, range(len(names))), pyarrow.string())
    return pyarrow.csv.read_csv(
        pyarrow.BufferReader(text),
        # A block must hold the longest row that a table may have.
        pyarrow.csv.ReadOptions(block_size=64 << 20),
        pyarrow.csv.ParseOptions(newlines_in_values=True),
        pyarrow.csv.ConvertOptions(column_types=kinds, null_values=[""], strings_can_be_null=True),
    ).rename_columns(names)


def _pandas(text: bytes, names: list[str]) -> Any:
    import pandas

    as_text = {"dtype": str, "keep_default_na": False, "na_values": [""], "skip_blank_lines": False}
    return pandas.read_csv(io.BytesIO(text), header=0, names=names, **as_text)


def _polars(text: bytes, names: list[str]) -> Any:
    import polars

    return polars.read_csv(text, new_columns=names, infer_schema=False, null_values=[""])


_READERS = {"arrow": _arrow, "pandas": _pandas, "polars": _polars}
