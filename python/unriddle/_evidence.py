"""Evidence that is gathered in parts."""

from __future__ import annotations

import threading
from collections.abc import Hashable
from typing import Self, Unpack

from . import _native, _notes, _options, _survey
from ._columns import column_of
from ._inference import Inference


class Evidence:
    """What the cells of one column allow, gathered in chunks, processes or machines.

    It does not grow with the number of rows, merges in any order, and pickles. `name` is the
    column's header, which can state an order; without it, that of the first Series is taken.
    Witnesses carry `part`, and their rows count on from one `update` to the next. The other
    keywords are those of `unriddle.infer`.
    """

    @_options.listed(_options.Layout)
    def __init__(
        self, *, name: Hashable = None, part: int = 0, **options: Unpack[_options.Layout]
    ) -> None:
        _options.check(options, _options.Layout, [name])
        _options.refuse_switches(options, "chunks are converted without their places")
        if not 0 <= part < 1 << 32:
            raise ValueError(f"part={part} is not valid: write a number from 0 to {(1 << 32) - 1}")
        self._evidence = _options.no_evidence(_options.for_column(options, name))
        self._name, self._part, self._rows = name, part, 0
        self._has_date_objects = False
        self._lock = threading.Lock()

    def update(self, values: object) -> Self:
        """Counts more cells: a list, a Series or an Arrow array. Returns this evidence."""
        column = column_of(values)
        cells = column.readable_cells()
        with self._lock:
            self._evidence = self._evidence.updated(cells, self._part, self._rows)
            self._rows += len(cells)
            self._has_date_objects |= cells.has_date_objects
            self._name = self._name if _notes.is_named(self._name) else column.name
        return self

    def merge(self, other: Evidence) -> Self:
        """Adds the cells of `other`, which must have the same keywords. Returns this evidence."""
        if not isinstance(other, Evidence):
            raise TypeError(f"expected Evidence, not {type(other).__name__}; update takes values")
        with self._lock:
            self._evidence = self._evidence.merged(other._evidence)
            self._has_date_objects |= other._has_date_objects
            self._name = self._name if _notes.is_named(self._name) else other._name
        return self

    def finish(self) -> Inference:
        """Judges the cells so far."""
        column = (self._evidence, _survey.header(self._name), True, self._has_date_objects)
        survey = _native.Survey([column])
        [found] = survey.findings([_notes.names_of(self._name)])
        return Inference(survey, 0, found, self._name, _notes.locate)

    def __getstate__(self) -> tuple[bytes, Hashable, int, int, bool]:
        with self._lock:
            stored = self._evidence.to_bytes()
            return stored, self._name, self._part, self._rows, self._has_date_objects

    def __setstate__(self, state: tuple[bytes, Hashable, int, int, bool]) -> None:
        stored, self._name, self._part, self._rows, self._has_date_objects = state
        self._evidence = _native.Evidence.from_bytes(stored)
        self._lock = threading.Lock()

    def __repr__(self) -> str:
        found = self.finish()
        cells = _notes.counted(found.dates + found.missing + found.invalid, "cell")
        return f"<unriddle.Evidence of {cells}, so far {found.verdict}>"
