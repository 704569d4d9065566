"""The functions for data in memory."""

from __future__ import annotations

import datetime
from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, Unpack, cast, overload

from . import _conversion, _dated, _native, _options, _streams, _survey
from ._columns import Column, column_of, is_a, is_frame
from ._errors import InvalidDate
from ._frames import frame_of, with_known_kind
from ._inference import Inference, Inferences
from ._lazy import LazyStream
from ._notes import Note, Witness, visible

if TYPE_CHECKING:

    class _Table(Protocol):
        @property
        def columns(self) -> Any: ...

    class _Series(Protocol):
        @property
        def dtype(self) -> Any: ...


_AnyFrame = TypeVar("_AnyFrame")


@overload
def to_dates(
    values: list[Any] | tuple[Any, ...], **options: Unpack[_options.Options]
) -> list[datetime.date | None]: ...
@overload
def to_dates(values: object, **options: Unpack[_options.Options]) -> Any: ...
@_options.listed(_options.Options)
def to_dates(values: object, **options: Unpack[_options.Options]) -> Any:
    """Converts one column to dates, or to datetimes if any cell has a time.

    `values` is a list, a pandas or Polars Series, or an Arrow array, and so is the result.
    Every cell is read, and nothing is assumed unless you pass it:

    order     "dmy", "mdy", "ymd", "dym", "myd" or "ydm", or several candidates
    years     where two-digit years lie, both ends included: (1950, 2049)
    guess     True accepts a likely layout, with a GuessWarning
    invalid   "error", or "null" to make invalid cells null
    unit      "day", "us" or "ns", to cut what is finer
    offsets   "utc" for instants in UTC, or "drop" for times as written
    calendar  "gregorian", "buddhist" or "minguo"; "other" leaves a table's column as it is
    language  whose meaning a month's name has where languages differ: "hr"
    serials   "plain" or "swapped", to read a spreadsheet's serial numbers
    format    a strftime pattern, "unix" or "unix-ms", for cells that are not read otherwise
    unswap    True swaps back the days and months that a spreadsheet has swapped
    switch_at the rows from which day and month are the other way round

    Raises InvalidDate for cells that are no dates, and else Undecided if no reading is proved.
    """
    column = column_of(values)
    _options.check(options, _options.Options, [column.name])
    if column.is_dated:
        if (repaired := _dated.repaired(column, options)) is not None:
            return repaired
        return cast(Any, values).copy() if is_a(values, "pandas", "Series", "Index") else values
    [job] = _conversion.plan([_survey.of_column(column, options)], options, [column])
    return job.run(column)


@_options.listed(_options.Options)
def convert(
    frame: _AnyFrame,
    *,
    columns: Iterable[Hashable] | None = None,
    **options: Unpack[_options.Options],
) -> _AnyFrame:
    """A copy of a pandas, Polars or Arrow table with every date column converted.

    A Polars LazyFrame is read in batches now, and its conversion stays lazy.
    The columns are judged together: one that restates the year, month or weekday can prove
    another's layout. `columns` names those to convert, whatever they look like. The other keywords
    are those of `to_dates`. Each also takes a value for each column: `order={"paid": "dmy"}`.
    """
    if is_a(frame, "polars", "LazyFrame"):
        lazy: _AnyFrame = LazyStream(frame, options, _options.Options).convert(columns, options)
        return lazy
    table = frame_of(with_known_kind(frame))
    every = table.columns()
    _options.check(options, _options.Options, [column.name for column in every])
    chosen = _survey.names(columns, [column.name for column in every])
    found, surveyed = _survey.of_columns(every, _undated(chosen, every), options)
    dated = found._by_position
    jobs = _conversion.plan(dated.values(), options, [every[position] for position in dated])
    converted = {}
    for position, job in zip(dated, jobs, strict=True):
        years = job.inference._found["year_column"]
        converted[position] = job.run(every[position], None if years is None else surveyed[years])
    for position, column in _with_date_type(chosen, every):
        if (repaired := _dated.repaired(column, options)) is not None:
            converted[position] = repaired
    has_rows = any(len(column.values) for column in every)
    found._warn_of_skipped(columns is None and has_rows and not any(c.is_dated for c in every))
    result: _AnyFrame = table.replaced(converted)
    return result


@overload
def infer(values: _Series, **options: Unpack[_options.Layout]) -> Inference: ...
@overload
def infer(  # type: ignore[overload-overlap]
    values: _Table, *, columns: Iterable[Hashable] | None = None, **options: Unpack[_options.Layout]
) -> Inferences: ...
@overload
def infer(values: object, **options: Unpack[_options.Layout]) -> Inference: ...
@_options.listed(_options.Layout)
def infer(
    values: object,
    *,
    columns: Iterable[Hashable] | None = None,
    **options: Unpack[_options.Layout],
) -> Inference | Inferences:
    """What the rows prove of a column, or of each date column of a table.

    It refuses nothing and warns of nothing: all of that is in the result. The keywords are those
    of `to_dates` and `convert`, less `guess`, `invalid`, `unit` and `offsets`.
    """
    if is_a(values, "polars", "LazyFrame"):
        found, typed = _streams.infer(
            LazyStream(values, options, _options.Layout), columns, options
        )
        return _dated.mentioned(found, typed.values())
    values = with_known_kind(values)
    if is_frame(values):
        every = frame_of(values).columns()
        _options.check(options, _options.Layout, [column.name for column in every])
        chosen = _survey.names(columns, [column.name for column in every])
        found, _ = _survey.of_columns(every, _undated(chosen, every), options)
        each = (_dated.inferred(column, options) for _, column in _with_date_type(chosen, every))
        return _dated.mentioned(found, [both[0] for both in each if both])
    if columns is not None:
        raise TypeError("columns= is for a table, and these values are one column")
    column = column_of(values)
    _options.check(options, _options.Layout, [column.name])
    both = _dated.inferred(column, options) if column.is_dated else None
    return both[0] if both else _survey.of_column(column, options)


def readings(text: str) -> list[datetime.date]:
    """Every date from 1700 to 2299 that `text` can stand for, earliest first.

    Raises InvalidDate unless it is 3 to 8 digits in three parts, with one separator or none.
    """
    try:
        return _native.readings(text)
    except UnicodeEncodeError:
        raise InvalidDate(f'"{visible(text)}" is not valid Unicode') from None
    except ValueError as error:
        message, column, advice = error.args
    cell = Witness(text[:200], None, span=column and (column - 1, column))
    help_line = f"\n  {advice}" if advice else ""
    raise InvalidDate(f"{Note(message, (cell,))}{help_line}", None, [cell])


def _with_date_type(
    chosen: list[Hashable] | None, columns: list[Column]
) -> list[tuple[int, Column]]:
    typed = [(at, column) for at, column in enumerate(columns) if column.is_dated]
    return [(at, column) for at, column in typed if chosen is None or column.name in set(chosen)]


def _undated(names: Iterable[Hashable] | None, columns: list[Column]) -> list[Hashable] | None:
    return _survey.without_dated(names, [(column.name, column.is_dated) for column in columns])
