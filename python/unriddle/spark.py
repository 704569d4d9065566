"""Dates in Spark DataFrames. The executors need this package too.

The executors gather evidence, the driver merges it, and the executors convert. Only a sample of
cells reaches the driver. Neither the partitions nor the order of the rows can change the answer.
"""

from __future__ import annotations

import dataclasses
import functools
import pickle
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar, Unpack

try:
    import pyarrow
    from pyspark.sql import DataFrame, types
except ImportError as error:
    error.add_note("unriddle.spark needs the extra `spark`: PySpark and pyarrow")
    raise

from . import _conversion, _native, _notes, _options, _survey
from ._columns import Column
from ._errors import InvalidDate
from ._functions import warn_of_skipped
from ._inference import Inferences

__all__ = ["convert", "infer"]

_State = TypeVar("_State")

_READABLE = (types.StringType, types.IntegralType, types.DoubleType)
_DATED = (types.DateType, types.TimestampType, types.TimestampNTZType)


class _SparkColumn(Column):
    holds_nanoseconds = False
    holds_offsets = False

    def locate(self, found: _native.Witness) -> _notes.Witness:
        return _without_place(found)


@_options.listed(_options.Layout)
def infer(
    dataframe: DataFrame,
    *,
    columns: Iterable[str] | None = None,
    **options: Unpack[_options.Layout],
) -> Inferences:
    """Like `unriddle.infer` for a table. It reads the rows once, or twice with neighbours."""
    return _infer(dataframe, columns, options, _options.Layout)[0]


@_options.listed(_options.Options)
def convert(
    dataframe: DataFrame,
    *,
    columns: Iterable[str] | None = None,
    **options: Unpack[_options.Options],
) -> DataFrame:
    """Like `unriddle.convert`. It infers and refuses at once; the conversion itself is lazy.

    A column becomes `date`, `timestamp_ntz` if it has times, or `timestamp` if they have offsets.
    """
    found, positions = _infer(dataframe, columns, options, _options.Options)
    dated, fields = found._by_position, list(dataframe.schema.fields)
    jobs = _conversion.plan(dated.values(), options, [_SparkColumn(None)] * len(dated))
    warn_of_skipped(found, columns is None and not any(_is(field, _DATED) for field in fields))
    if not dated:
        return dataframe

    steps = []
    for position, job in zip(dated, jobs, strict=True):
        if job.target["is_instant"] and not job.expects_lost_offsets:
            job.warn_of_lost_offsets()
        years = job.inference._found["year_column"]
        quiet = dataclasses.replace(job, expects_lost_offsets=True)
        inputs = [position] if years is None else [position, positions[years]]
        if job.inference._found["fraction_digits"] > 6 and not job.target["cuts"]:
            _try_out(dataframe, quiet, inputs)
        steps.append((position, quiet, inputs))
        old = fields[position]
        fields[position] = types.StructField(old.name, _type(job.target), True, old.metadata)

    def run(batches: Iterable[Any]) -> Iterator[Any]:
        for batch in batches:
            arrays = batch.columns
            for position, job, inputs in steps:
                arrays[position] = job.run(*(_SparkColumn(batch.column(at)) for at in inputs))
            yield pyarrow.RecordBatch.from_arrays(arrays, batch.schema.names)

    numbered = _numbered(dataframe)
    schema = [
        types.StructField(name, field.dataType, field.nullable, field.metadata)
        for name, field in zip(numbered.columns, fields, strict=True)
    ]
    return numbered.mapInArrow(run, types.StructType(schema)).toDF(*dataframe.columns)


def _infer(
    dataframe: DataFrame, columns: Iterable[Hashable] | None, options: Mapping[str, Any], kind: type
) -> tuple[Inferences, list[int]]:
    """The inferences, and the position of each column of the survey."""
    if not isinstance(dataframe, DataFrame):
        kind = f"{type(dataframe).__module__.partition('.')[0]}.{type(dataframe).__name__}"
        raise TypeError(f"expected a Spark DataFrame, not {kind}; there is also unriddle.convert")
    if dataframe.isStreaming:
        raise TypeError("a proof needs every row, and a stream has no last one")
    _options.check(options, kind, dataframe.columns)
    _options.refuse_switches(options, "Spark's rows have no order")
    fields = dataframe.schema.fields
    chosen = _survey.without_dated(columns, [(f.name, _is(f, _DATED)) for f in fields])
    positions = [at for at, field in enumerate(fields) if _is_readable(field)]
    entries = _survey.entries(
        {at: (fields[at].name, _without_place) for at in positions}, chosen, options
    )
    empty = [entry.evidence for entry in entries]
    gathered = _fold(dataframe, positions, empty, _updated, _merged) if entries else []
    for entry, evidence in zip(entries, gathered, strict=True):
        entry.evidence = evidence

    def relate(relations: _native.Relations) -> _native.Relations:
        def add(own: _native.Relations, batch: list[Column]) -> _native.Relations:
            return own.merged(relations.gathered([column.readable_cells() for column in batch]))

        wanted = [positions[index] for index in relations.columns()]
        return _fold(dataframe, wanted, relations, add, _native.Relations.merged)

    return _survey.judge(entries, relate, chosen is not None), positions


def _try_out(dataframe: DataFrame, job: _conversion.Job, inputs: Sequence[int]) -> None:
    """Runs `job` and drops the result, so that a refusal is raised now and on the driver."""

    def add(own: list[InvalidDate], batch: list[Column]) -> list[InvalidDate]:
        try:
            job.run(*batch)
        except InvalidDate as refusal:
            return own or [refusal]
        return own

    none: list[InvalidDate] = []
    if refusals := _fold(dataframe, inputs, none, add, lambda own, more: own or more):
        raise refusals[0]


def _fold(
    dataframe: DataFrame,
    positions: Sequence[int],
    empty: _State,
    add: Callable[[_State, list[Column]], _State],
    merge: Callable[[_State, _State], _State],
) -> _State:
    """Adds the batches of some columns to one state for each partition, and merges the states."""

    def run(batches: Iterable[Any]) -> Iterator[Any]:
        state = empty
        for batch in batches:
            state = add(state, list(map(_SparkColumn, batch.columns)))
        yield pyarrow.RecordBatch.from_pydict({"state": [pickle.dumps(state)]})

    numbered = _numbered(dataframe)
    wanted = numbered.select([f"_{position}" for position in positions])
    rows = wanted.mapInArrow(run, "state binary").collect()
    return functools.reduce(merge, (pickle.loads(row.state) for row in rows), empty)


def _updated(own: list[_native.Evidence], batch: list[Column]) -> list[_native.Evidence]:
    cells = map(Column.readable_cells, batch)
    return list(map(_native.Evidence.updated_unordered, own, cells))


def _merged(own: list[_native.Evidence], more: list[_native.Evidence]) -> list[_native.Evidence]:
    return list(map(_native.Evidence.merged, own, more))


def _numbered(dataframe: DataFrame) -> DataFrame:
    """With names that are distinct and need no quoting."""
    return dataframe.toDF(*(f"_{position}" for position in range(len(dataframe.columns))))


def _without_place(found: _native.Witness) -> _notes.Witness:
    return dataclasses.replace(_notes.locate(found), row=None)


def _is(field: types.StructField, kinds: tuple[type, ...]) -> bool:
    return isinstance(field.dataType, kinds)


def _is_readable(field: types.StructField) -> bool:
    kind = field.dataType
    return _is(field, _READABLE) or (isinstance(kind, types.DecimalType) and kind.scale == 0)


def _type(target: _native.Target) -> types.DataType:
    if target["unit"] == "day":
        return types.DateType()
    return types.TimestampType() if target["is_instant"] else types.TimestampNTZType()
