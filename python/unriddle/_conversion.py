"""Refuses or converts a column, and says what was assumed or dropped."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from . import _native, _options
from ._columns import Column
from ._errors import GuessWarning, InvalidDate, Undecided, warn
from ._notes import Note, counted, indented, source, visible

if TYPE_CHECKING:
    from ._inference import Inference

#: A message shows this many columns, and this many kinds of invalid cell in each.
MOST_SHOWN = 3

TO_NULL = 'or go on with invalid="null"'
OFFSET_WAYS = (
    'offsets="utc" takes times without an offset for UTC',
    'offsets="drop" keeps each time as written, without its offset',
)
ZONE_WAYS = (
    'offsets="drop" gives the local times',
    "for instants, replace each name with its offset, or localise the local times",
)
TO_ACCEPT_UTC = 'offsets="utc" accepts instants in UTC'
TO_MICROSECONDS = ('unit="us" cuts times to microseconds',)

#: What a result's type may be unable to hold, and what to pass.
LOSSES = {
    "time": ("a time of day, unlike those it was inferred from", ('unit="us" keeps times',)),
    "digits": ("a finer time than the result can hold", TO_MICROSECONDS),
    "leap_second": ("a leap second", ('unit="us" reads it as the second before',)),
    "range": ("a time outside 1677 to 2262, the range of nanoseconds", TO_MICROSECONDS),
    "year": ("a time after the year 9999", ('unit="day", offsets="drop" keeps the dates',)),
    "offset": ("times with an offset from UTC and times without", OFFSET_WAYS),
}


@dataclass(frozen=True)
class Job:
    """The conversion of a column whose verdict is accepted."""

    inference: Inference
    target: _native.Target
    makes_nulls: bool
    #: Whether the caller has said what becomes of offsets.
    expects_lost_offsets: bool
    unswaps: bool

    def run(self, column: Column, years: Column | None = None) -> Any:
        """The dates of `column`, in a column of its kind."""
        found, target = self.inference, self.target
        cells, year_cells = column.readable_cells(), years.readable_cells() if years else None
        result = found._survey.convert(found._index, cells, year_cells, target)
        needs_nanoseconds = result["loss"] and result["loss"][0] == "digits"
        if needs_nanoseconds and column.holds_nanoseconds:
            target = target.copy()
            target["unit"] = "ns"
            result = found._survey.convert(found._index, cells, year_cells, target)

        if result["invalid_count"] and not self.makes_nulls:
            heading = f"{found._subject} has {counted(result['invalid_count'], 'invalid cell')}"
            note = Note(heading, tuple(map(column.locate, result["invalid"])), (TO_NULL,))
            raise InvalidDate(str(note), found, note.witnesses)
        if result["loss"]:
            (text, ways), cell = LOSSES[result["loss"][0]], column.locate(result["loss"][1])
            raise InvalidDate(
                str(Note(f"{found._subject} has {text}", (cell,), ways)), found, [cell]
            )
        if result["has_lost_offsets"] and not self.expects_lost_offsets:
            self.warn_of_lost_offsets()
        elif cells.has_named_zones and target["is_instant"] and not self.expects_lost_offsets:
            text = "has lost the name of its zone: each instant is exact, but its offset is fixed"
            warn(str(Note(f"{found._subject} {text}", (), (TO_ACCEPT_UTC,))))
        if result["placeholder"]:
            text = "has a date that stands for a missing value, now null"
            warn(str(Note(f"{found._subject} {text}", (column.locate(result["placeholder"]),))))
        return column.like(result["dates"], target["unit"])

    def warn_of_lost_offsets(self) -> None:
        text = "is in UTC now: each instant is exact, but the type cannot keep its offset"
        ways = (TO_ACCEPT_UTC, OFFSET_WAYS[1])
        warn(str(Note(f"{self.inference._subject} {text}", (), ways)))


def plan(
    inferences: Iterable[Inference],
    options: Mapping[str, object],
    columns: Iterable[Column],
    is_part: bool = False,
) -> list[Job]:
    """A job for each inference and its column, unless any is refused. It gives the warnings.

    If a column `is_part` of a longer one, its own cells must not decide its type.
    """
    jobs = [
        _job(found, _options.for_column(options, found.name), column, is_part)
        for found, column in zip(inferences, columns, strict=True)
    ]
    _refuse(InvalidDate, jobs, _invalid_cells)
    _refuse(Undecided, jobs, _open_questions)
    for job in jobs:
        found = job.inference
        if found.verdict == "likely":
            warn(visible(found._found["decision"]["text"]), GuessWarning)
        for note in found._warnings:
            warn(str(note))
        if found.invalid:
            heading = f"{found._subject} has {counted(found.invalid, 'invalid cell')}, now null"
            warn(indented(heading, _first_faults(found)))
    to_unswap = [job.inference for job in jobs if job.unswaps]
    if to_unswap and not any(found._found["is_unswapped"] for found in to_unswap):
        warn("no days and months look swapped, so unswap=True has changed nothing")
    return jobs


def _job(found: Inference, own: Mapping[str, Any], column: Column, is_part: bool) -> Job:
    is_fine = is_part and column.holds_nanoseconds and found._found["fraction_digits"] > 6
    unit = own.get("unit", "ns" if is_fine else "us" if found._found["has_times"] else "day")
    if unit == "ns" and not column.holds_nanoseconds:
        raise ValueError('unit="ns" is not valid here: the result holds microseconds at most')
    offsets = own.get("offsets")
    has_offsets = found._with_offset is not None
    holds_offsets = column.holds_offsets and (column.container == "list" or not is_part)
    target: _native.Target = {
        "guess": bool(own.get("guess")),
        "container": column.container,
        "unit": unit,
        "cuts": "unit" in own,
        "is_instant": offsets == "utc" or (unit != "day" and has_offsets and offsets is None),
        "mixes_offsets": offsets is not None,
        "keeps_offsets": offsets is None and holds_offsets,
    }
    return Job(
        found, target, own.get("invalid") == "null", offsets is not None, bool(own.get("unswap"))
    )


def _refuse(
    error: type[InvalidDate | Undecided],
    jobs: Sequence[Job],
    explain: Callable[[Job], tuple[str, Sequence[Note]] | None],
) -> None:
    refused = [(job.inference, reason) for job in jobs if (reason := explain(job))]
    if not refused:
        return
    shown, others = refused[:MOST_SHOWN], [found.name for found, _ in refused[MOST_SHOWN:]]
    messages = [message for _, (message, _) in shown]
    if others:
        names = ", ".join(map(source, others[:10])) + (", ..." if others[10:] else "")
        messages.append(f"and the same for {counted(len(others), 'more column')}: {names}")
    if len(refused) > 1 and error is Undecided:
        messages.append("join the dictionaries of one keyword, or give one value for all columns")
    rest = [source(job.inference.name) for job in jobs if not explain(job)]
    if 0 < len(rest) <= 10:
        messages.append(f"columns=[{', '.join(rest)}] converts only the other date columns")
    witnesses = [cell for _, (_, notes) in shown for note in notes for cell in note.witnesses]
    raise error("\n".join(messages), shown[0][0], witnesses)


def _first_faults(found: Inference) -> list[Note]:
    rest = found._invalid[MOST_SHOWN:]
    more = [Note(f"and {counted(len(rest), 'more kind')} of fault")] if rest else []
    return found._invalid[:MOST_SHOWN] + more


def _invalid_cells(job: Job) -> tuple[str, Sequence[Note]] | None:
    found = job.inference
    # A column with no date at all was most likely passed by mistake, so it is never made null.
    if not found.invalid or (job.makes_nulls and found.dates):
        return None
    heading = f"{found._subject} has {counted(found.invalid, 'invalid cell')}"
    notes = _first_faults(found)
    if not found.dates:
        why = ", so it is not made null" if job.makes_nulls else ""
        return indented(f"{heading} and no date{why}", notes), notes
    return indented(heading, [*notes, TO_NULL]), notes


def _open_questions(job: Job) -> tuple[str, Sequence[Note]] | None:
    found, target = job.inference, job.target
    notes = found._obstacles if target["guess"] else found._questions
    if notes:
        return "\n".join(map(str, notes)), notes
    asks_local_times = target["mixes_offsets"] and not target["is_instant"]
    if found._with_zone_name and found._found["has_no_offset"] and not asks_local_times:
        heading = f"{found._subject} names zones, whose offsets are never guessed"
        note = Note(heading, (found._with_zone_name,), ZONE_WAYS)
        return str(note), [note]
    is_mixed = found._found["has_no_offset"] and not target["mixes_offsets"]
    if found._with_offset and is_mixed and target["is_instant"]:
        note = Note(
            f"{found._subject} has {LOSSES['offset'][0]}", (found._with_offset,), OFFSET_WAYS
        )
        return str(note), [note]
    return None
