"""What is known of a column, or of each column of a table."""

from __future__ import annotations

import dataclasses
import datetime
import html
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, Unpack

from . import _conversion, _native, _options
from ._columns import Column, column_of
from ._errors import InvalidDate, Undecided, warn
from ._notes import (
    Locate,
    Note,
    Witness,
    counted,
    indented,
    is_named,
    locate,
    names_of,
    subject,
    visible,
)

#: The part that cells are in while they are checked against an inference.
_LAST_PART = (1 << 32) - 1


class Inference:
    """What is known of one column. Print it to see the evidence."""

    #: The column's name, if it has one.
    name: Hashable
    #: `"proved"`: every cell has one reading. `"likely"`: hints clearly favour one.
    #: `"undecided"`: they do not, or there is a doubt. `"conflict"`: rows prove different orders.
    verdict: Literal["proved", "likely", "undecided", "conflict"]
    #: Such as `"dmy"`, for the commonest layout, if it is proved or likely.
    order: str | None
    #: The strftime pattern of the commonest layout, if there is one.
    pattern: str | None
    #: Why `pattern` may not read every cell back to the same date in other tools.
    pattern_limits: tuple[str, ...]
    #: The earliest date and the latest, if they are proved or likely.
    range: tuple[datetime.date, datetime.date] | None
    #: How many cells are dates, missing values, and neither.
    dates: int
    missing: int
    invalid: int
    #: The cells that prove the verdict or show what is open, and then invalid ones.
    witnesses: tuple[Witness, ...]
    #: What a conversion would warn of.
    warnings: tuple[str, ...]

    def __init__(
        self,
        survey: _native.Survey,
        index: int,
        found: _native.Findings,
        name: Hashable,
        locate: Locate,
    ) -> None:
        def notes(raw: Iterable[_native.Note]) -> list[Note]:
            return [Note.of(note, locate) for note in raw]

        self._survey, self._index, self._found = survey, index, found
        self._proofs = notes(found["proofs"])
        self._questions = notes(found["questions"])
        self._obstacles = notes(found["obstacles"])
        self._invalid = notes(found["invalid"])
        self._warnings = notes(found["warnings"])
        self._with_offset = locate(found["with_offset"]) if found["with_offset"] else None
        self._with_zone_name = locate(found["with_zone_name"]) if found["with_zone_name"] else None
        self._subject = subject(name)

        self.name = name
        self.verdict = found["verdict"]
        self.order = found["order"]
        self.pattern = found["pattern"]
        self.pattern_limits = tuple(found["pattern_limits"])
        self.range = None
        if found["range"]:
            first, last = map(datetime.date.fromisoformat, found["range"])
            self.range = (first, last)
        self.dates = found["dates"]
        self.missing = found["missing"]
        self.invalid = found["invalid_count"]
        shown = self._questions + self._proofs + self._invalid
        self.witnesses = tuple(witness for note in shown for witness in note.witnesses)
        self.warnings = tuple(note.text for note in self._warnings)

    @_options.listed(_options.Policy)
    def to_dates(self, values: Any, **options: Unpack[_options.Policy]) -> Any:
        """Converts a chunk of the cells that this was inferred from, or others that it proves.

        It takes `guess`, `invalid`, `unit` and `offsets`, as `unriddle.to_dates` does. Every
        chunk gets the same type, so times with offsets are in UTC, except in a list.
        """
        _options.check(options, _options.Policy, [self.name])
        if self._found["year_column"] is not None:
            raise ValueError(
                f"{self._subject} takes its centuries from another; use unriddle.convert"
            )
        if self._found["has_switches"]:
            raise ValueError(f"{self._subject} changes its order at a row; use unriddle.to_dates")
        column = column_of(values)
        try:
            [job] = _conversion.plan([self], options, [column], is_part=True)
        except Undecided as refusal:
            refusal.add_note("order, years and the like go to unriddle.Evidence or unriddle.infer")
            raise
        dates = job.run(column)
        self._check_unseen(column)
        return dates

    def _check_unseen(self, column: Column) -> None:
        """Cells that change the judgement were no part of it, and may raise what it left open."""

        def located(found: _native.Witness) -> Witness:
            if found["part"] == _LAST_PART:
                return dataclasses.replace(column.locate(found), part=0)
            return dataclasses.replace(locate(found), row=None)

        def judged(evidence: _native.Evidence) -> Inference:
            survey = _native.Survey([(evidence, header, is_chosen, has_date_objects)])
            return Inference(
                survey, 0, survey.findings([names_of(self.name)])[0], self.name, located
            )

        own, header, is_chosen, has_date_objects = self._survey.columns[self._index]
        before, after = judged(own), judged(own.updated(column.readable_cells(), _LAST_PART, 0))
        if (before.verdict, before.range) == (after.verdict, after.range):
            return
        if after.verdict != "proved":
            notes = [Note(note.text, note.witnesses) for note in after._questions]
            heading = f"{self._subject} has new cells that the inference does not settle"
            message = indented(heading, [*notes, "infer again, with these cells too"])
            raise InvalidDate(message, self, [cell for note in notes for cell in note.witnesses])
        for note in after._warnings:
            if note.text not in self.warnings:
                warn(str(note))

    def _facts(self) -> Iterator[tuple[str, str]]:
        if self.order:
            yield "layout", ", ".join(filter(None, [self.order.upper(), self.pattern]))
        if self.pattern and self.pattern_limits:
            yield "", f"but {'; '.join(self.pattern_limits)}"
        for grounds in self._found["grounds"]:
            yield "basis", grounds
        if self.range:
            yield "range", f"{self.range[0]} to {self.range[1]}"
        counts = f"{self.missing:,} missing, {self.invalid:,} invalid"
        yield "cells", f"{counted(self.dates, 'date')}, {counts}"

    def __repr__(self) -> str:
        facts = [f"{name:8}{visible(fact)}" for name, fact in self._facts()]
        notes = self._questions + self._proofs + self._invalid
        warnings = [f"warning: {note}" for note in self._warnings]
        heading = f"{self._subject}: {self.verdict}" if is_named(self.name) else self.verdict
        return indented(heading, [*facts, *notes, *warnings])

    def _repr_html_(self) -> str:
        heading, _, rest = repr(self).partition("\n")
        return f"<pre><b>{html.escape(heading)}</b>\n{html.escape(rest)}</pre>"


class Inferences(Mapping[Any, Inference]):
    """The inference of each date column of a table, by its name.

    Date columns that share a name are under `(name, position)`.
    """

    #: Why each column that resembles dates is left alone, by its name.
    skipped: dict[Any, str]

    def __init__(
        self, columns: Mapping[int, Inference], skipped: Sequence[tuple[Hashable, str, str]]
    ) -> None:
        uses = Counter(inference.name for inference in columns.values())
        self._by_position = columns
        self._by_name = {
            found.name if uses[found.name] == 1 else (found.name, position): found
            for position, found in columns.items()
        }
        self._mentions = [f"not converted: {visible(sentence)}" for _, _, sentence in skipped]
        self.skipped = {name: why for name, why, _ in skipped}

    def _warn_of_skipped(self, expects_dates: bool) -> None:
        for mention in self._mentions:
            warn(mention)
        if expects_dates and not self and not self.skipped:
            advice = "columns=[...] shows why one does not, and an index is for unriddle.to_dates"
            warn(f"no column holds dates that can be read; {advice}")

    def __getitem__(self, name: Hashable) -> Inference:
        return self._by_name[name]

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._by_name)

    def __len__(self) -> int:
        return len(self._by_name)

    def __repr__(self) -> str:
        return "\n\n".join(map(str, [*(self.values() or ["no date column"]), *self._mentions]))

    def _repr_html_(self) -> str:
        columns = [found._repr_html_() for found in self.values()] or ["<pre>no date column</pre>"]
        mentions = [f"<pre>{html.escape(str(note))}</pre>" for note in self._mentions]
        return "\n".join(columns + mentions)
