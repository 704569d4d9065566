"""Columns that have a date type already. A wrong `read_csv` may have swapped days and months."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from . import _conversion, _options, _survey
from ._columns import Column
from ._errors import warn
from ._inference import Inference, Inferences
from ._notes import Note, subject


def layout(options: Mapping[str, object], name: Hashable) -> dict[str, object]:
    """The keywords to judge such a column by. All but one say how to read text."""
    is_asked = bool(_options.for_column(options, name).get("unswap"))
    return {"unswap": is_asked, "calendar": "gregorian"}


def suspicion(found: Inference) -> str | None:
    """What to say of a column that looks swapped, and is not swapped back."""
    if not found._found["looks_swapped"]:
        return None
    note = found._questions[0]
    way = "it has a date type, and is left as it is; unswap=True swaps them back if all are"
    return str(Note(note.text, note.witnesses, (way,)))


def needs_repair(found: Inference, options: Mapping[str, object]) -> bool:
    """Whether it is to be swapped back. If not, this warns of what is left as it is."""
    own = _options.for_column(options, found.name)
    if unused := [keyword for keyword in ("unit", "offsets") if own.get(keyword)]:
        warn(
            f"{subject(found.name)} has dates already, and keeps its type;"
            f" cast it to strings for {' and '.join(unused)} to apply"
        )
    if found._found["is_unswapped"] and found.verdict == "proved" and not found.invalid:
        return True
    if text := suspicion(found):
        warn(text)
    elif own.get("unswap"):
        warn(f"{subject(found.name)} does not clearly look swapped, and is left as it is")
    return False


def mentioned(found: Inferences, typed: Iterable[Inference]) -> Inferences:
    """`found`, with those of the `typed` columns that look swapped among the skipped."""
    for own in typed:
        if text := suspicion(own):
            found.skipped[own.name] = "it has a date type, and its days and months look swapped"
            found._mentions.append(text)
    return found


def inferred(column: Column, options: Mapping[str, object]) -> tuple[Inference, Column] | None:
    """The inference of a column in memory, and its text, unless its type has no days."""
    text = column.as_text()
    return None if text is None else (_survey.of_column(text, layout(options, column.name)), text)


def repaired(column: Column, options: Mapping[str, object]) -> Any:
    """A column in memory with its days and months swapped back, or `None` if it stays."""
    both = inferred(column, options)
    if both is None and _options.for_column(options, column.name).get("unswap"):
        warn(f"{subject(column.name)} is left as it is; cast it to strings for unswap to apply")
    if both is None or not needs_repair(both[0], options):
        return None
    found, text = both
    [job] = _conversion.plan([found], {}, [text])
    return column.with_own_type(job.run(text))
