"""Judges the columns of a table together, wherever their cells are."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from . import _native, _options
from ._columns import READABLE, Column
from ._inference import Inference, Inferences
from ._notes import Locate, names_of, subject


@dataclass
class Entry:
    """A column of text or numbers."""

    position: int
    name: Hashable
    is_chosen: bool
    evidence: _native.Evidence
    locate: Locate
    has_date_objects: bool = False


def names(chosen: Any, known: Sequence[Hashable]) -> list[Hashable] | None:
    """The argument `columns` as a list. It may be one name, and that may be a tuple."""
    if chosen is None:
        return None
    is_one = isinstance(chosen, str) or not isinstance(chosen, Iterable)
    return (
        [chosen] if is_one or (isinstance(chosen, tuple) and chosen in set(known)) else list(chosen)
    )


def without_dated(
    chosen: Iterable[Hashable] | None, columns: Sequence[tuple[Hashable, bool]]
) -> list[Hashable] | None:
    """The `chosen` names as a list, less those of the `columns` that are dates already."""
    wanted = names(chosen, [name for name, _ in columns])
    if wanted is None:
        return None
    _options.check_names(wanted, [name for name, _ in columns])
    done = {name for name, is_dated in columns if is_dated}
    done -= {name for name, is_dated in columns if not is_dated}
    return [name for name in wanted if name not in done]


def entries(
    columns: Mapping[int, tuple[Hashable, Locate]],
    chosen: Sequence[Hashable] | None,
    options: Mapping[str, object],
) -> list[Entry]:
    """One for each of `columns`, which are by position, with no evidence yet."""
    wanted, readable = set(chosen or []), {name for name, _ in columns.values()}
    for name in chosen or []:
        if name not in readable:
            raise TypeError(f"{subject(name)} is not of {READABLE}; cast it to strings")
    if chosen is None:
        wanted = _options.said_to_be_dates(options)

    def entry(position: int, name: Hashable, locate: Locate) -> Entry:
        # The keywords are not meant for a column that is only a neighbour.
        own = _options.for_column(options, name) if chosen is None or name in wanted else {}
        return Entry(position, name, name in wanted, _options.no_evidence(own), locate)

    return [entry(position, *column) for position, column in columns.items()]


def judge(
    columns: Sequence[Entry],
    relate: Callable[[_native.Relations], _native.Relations] | None,
    takes_only_chosen: bool,
) -> Inferences:
    """`relate` gathers what whole rows say, if they could change a verdict."""
    surveyed = [
        (entry.evidence, header(entry.name), entry.is_chosen, entry.has_date_objects)
        for entry in columns
    ]
    survey = _native.Survey(surveyed)
    if relate and (relations := survey.relations()):
        survey = _native.Survey(surveyed, relate(relations))

    are_wanted = [entry.is_chosen or not takes_only_chosen for entry in columns]
    findings = survey.findings(list(map(names_of, (entry.name for entry in columns), are_wanted)))
    wanted = [(at, entry, findings[at]) for at, entry in enumerate(columns) if are_wanted[at]]
    return Inferences(
        {
            entry.position: Inference(survey, index, found, entry.name, entry.locate)
            for index, entry, found in wanted
            if not found["is_skipped"]
        },
        [(entry.name, *found["mention"]) for _, entry, found in wanted if found["mention"]],
    )


def header(name: Hashable) -> str:
    parts = name if isinstance(name, tuple) else (name,)
    text = " ".join(part for part in parts if isinstance(part, str))
    return text.encode(errors="replace").decode()


def of_columns(
    columns: Sequence[Column], chosen: Sequence[Hashable] | None, options: Mapping[str, object]
) -> tuple[Inferences, list[Column]]:
    """The inferences of columns in memory, and the columns by their index in the survey."""
    readable = {at: column for at, column in enumerate(columns) if column.is_readable}
    surveyed = entries({at: (c.name, c.locate) for at, c in readable.items()}, chosen, options)
    cells = [column.readable_cells() for column in readable.values()]
    for entry, own in zip(surveyed, cells, strict=True):
        sample = None if entry.is_chosen else entry.evidence.sampled(own)
        entry.evidence = sample or entry.evidence.updated(own, 0, 0)
        entry.has_date_objects = own.has_date_objects

    def relate(relations: _native.Relations) -> _native.Relations:
        return relations.gathered([cells[index] for index in relations.columns()], 0)

    return judge(surveyed, relate, chosen is not None), list(readable.values())


def of_column(column: Column, options: Mapping[str, object]) -> Inference:
    """The inference of a column that is meant to hold dates."""
    column.readable_cells()
    [found] = of_columns([column], [column.name], options)[0].values()
    return found
