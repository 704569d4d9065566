"""Judges a table that is too large to hold, and whose rows come in batches."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

from . import _conversion, _dated, _native, _survey
from ._columns import Column
from ._errors import InvalidDate
from ._inference import Inference, Inferences
from ._notes import Locate

State = TypeVar("State")


class Stream(Protocol):
    names: list[str]
    #: The positions of the columns of text or numbers, and of those with a date type.
    readable: list[int]
    dated: list[int]
    #: A column of the kind that its batches have.
    model: Column
    locate: Locate

    def fold(
        self,
        positions: Sequence[int],
        empty: State,
        add: Callable[[State, list[Column]], State],
        merge: Callable[[State, State], State],
    ) -> State:
        """Adds the batches of some columns to a state. One with a date type comes as text."""


class Step(NamedTuple):
    """The conversion of the first of the columns at `inputs`. A second gives its centuries."""

    job: _conversion.Job
    inputs: list[int]


def infer(
    stream: Stream, columns: Iterable[Hashable] | None, options: Mapping[str, Any]
) -> tuple[Inferences, dict[int, Inference]]:
    """The inferences of the columns of text, and by position of those with a date type."""
    names, dated = stream.names, set(stream.dated)
    wanted = _survey.names(columns, names)
    chosen = _survey.without_dated(wanted, [(name, at in dated) for at, name in enumerate(names)])
    entries = _survey.entries(
        {at: (names[at], stream.locate) for at in stream.readable}, chosen, options
    )
    typed = [
        _survey.entries({at: (name, stream.locate)}, [name], _dated.layout(options, name))[0]
        for at, name in enumerate(names)
        if at in dated and (wanted is None or name in wanted)
    ]
    if every := entries + typed:
        positions, empty = [own.position for own in every], [own.evidence for own in every]
        for entry, own in zip(every, stream.fold(positions, empty, _added, _merged), strict=True):
            entry.evidence = own

    def relate(relations: _native.Relations) -> _native.Relations:
        def add(own: _native.Relations, batch: list[Column]) -> _native.Relations:
            cells = [column.readable_cells() for column in batch]
            return own.merged(relations.gathered(cells, batch[0].first_row))

        positions = [stream.readable[index] for index in relations.columns()]
        return stream.fold(positions, relations, add, _native.Relations.merged)

    found = _survey.judge(entries, relate, chosen is not None)
    alone = (_survey.judge([entry], None, True)._by_position for entry in typed)
    return found, {at: own for one in alone for at, own in one.items()}


def plan(
    stream: Stream, columns: Iterable[Hashable] | None, options: Mapping[str, Any]
) -> list[Step]:
    """What converts each column. All that would be refused later is refused now."""
    found, typed = infer(stream, columns, options)
    swapped = {at: own for at, own in typed.items() if _dated.needs_repair(own, options)}
    jobs = _conversion.plan(found.values(), options, [stream.model] * len(found), is_part=True)
    repairs = _conversion.plan(swapped.values(), {}, [stream.model] * len(swapped), is_part=True)
    found._warn_of_skipped(columns is None and not stream.dated)
    steps = []
    for position, job in zip([*found._by_position, *swapped], jobs + repairs, strict=True):
        if job.target["is_instant"] and not job.expects_lost_offsets:
            job.warn_of_lost_offsets()
        years = job.inference._found["year_column"]
        inputs = [position] if years is None else [position, stream.readable[years]]
        steps.append(Step(dataclasses.replace(job, expects_lost_offsets=True), inputs))
    # Only a time can be more than the result holds, as a leap second is.
    if timed := [step for step in steps if step.job.inference._found["has_times"]]:
        _try_out(stream, timed)
    return steps


def _try_out(stream: Stream, steps: Sequence[Step]) -> None:
    """Runs `steps` and drops their results, so that a refusal is raised at the call."""
    positions = sorted({at for step in steps for at in step.inputs})

    def add(own: list[InvalidDate], batch: list[Column]) -> list[InvalidDate]:
        try:
            for job, inputs in steps:
                job.run(*(batch[positions.index(at)] for at in inputs))
        except InvalidDate as refusal:
            return own or [refusal]
        return own

    none: list[InvalidDate] = []
    if refusals := stream.fold(positions, none, add, lambda own, more: own or more):
        raise refusals[0]


def _added(own: list[_native.Evidence], batch: list[Column]) -> list[_native.Evidence]:
    return [column.added_to(evidence) for evidence, column in zip(own, batch, strict=True)]


def _merged(own: list[_native.Evidence], more: list[_native.Evidence]) -> list[_native.Evidence]:
    return list(map(_native.Evidence.merged, own, more))
