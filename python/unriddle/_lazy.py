"""Polars's LazyFrame. Its evidence is gathered in batches, and its conversion stays lazy."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any

from . import _native, _notes, _options, _streams
from ._columns import Column, PolarsColumn


class _Batch(PolarsColumn):
    def __init__(self, values: Any, name: Hashable = None, first_row: int = 0) -> None:
        super().__init__(values, name)
        self.first_row = first_row

    def locate(self, found: _native.Witness) -> _notes.Witness:
        return dataclasses.replace(_notes.locate(found), row=self.first_row + found["row"])


class LazyStream:
    def __init__(self, frame: Any, options: Mapping[str, object], kind: type) -> None:
        import polars

        self.frame, self.schema = frame, frame.collect_schema()
        self.names: list[str] = self.schema.names()
        _options.check(options, kind, self.names)
        _options.refuse_switches(options, "a LazyFrame's batches do not know their rows")
        empty = [PolarsColumn(own) for own in polars.DataFrame(schema=self.schema).iter_columns()]
        self.readable = [at for at, column in enumerate(empty) if column.is_readable]
        self.dated = [at for at, column in enumerate(empty) if column.is_dated]
        self.model: Column = _Batch(None)
        self.locate: _notes.Locate = _notes.locate

    def fold(
        self,
        positions: Sequence[int],
        empty: _streams.State,
        add: Callable[[_streams.State, list[Column]], _streams.State],
        merge: Callable[[_streams.State, _streams.State], _streams.State],
    ) -> _streams.State:
        state, rows = empty, 0
        for batch in self.frame.select(self._columns(positions)).collect_batches():
            state = add(state, [_Batch(own, own.name, rows) for own in batch.iter_columns()])
            rows += batch.height
        return state

    def convert(self, columns: Iterable[Hashable] | None, options: Mapping[str, object]) -> Any:
        return self.frame.with_columns(map(self._converted, _streams.plan(self, columns, options)))

    def _columns(self, positions: Sequence[int]) -> list[Any]:
        import polars

        def column(at: int) -> Any:
            own, kind = polars.nth(at), self.schema[self.names[at]]
            return PolarsColumn.text_of(own, kind) if at in self.dated else own

        return [column(at).alias(str(index)) for index, at in enumerate(positions)]

    def _converted(self, step: _streams.Step) -> Any:
        import polars

        job, name = step.job, self.names[step.inputs[0]]
        kind = job.run(*(_Batch(polars.Series(name, [], polars.String), name) for _ in step.inputs))

        def run(rows: Any) -> Any:
            return job.run(*(_Batch(own, name) for own in rows.struct.unnest().iter_columns()))

        rows = polars.struct(self._columns(step.inputs))
        dates = rows.map_batches(run, kind.dtype, is_elementwise=True).alias(name)
        is_repair = step.inputs[0] in self.dated
        return PolarsColumn.cast_like(dates, self.schema[name]) if is_repair else dates
