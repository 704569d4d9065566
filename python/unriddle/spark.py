"""Dates in Spark DataFrames. The executors need this package too.

The executors gather evidence, the driver merges it, and the executors convert. Only a sample of
cells reaches the driver. Neither the partitions nor the order of the rows can change the answer.
"""

from __future__ import annotations

import dataclasses
import functools
import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Unpack

try:
    import pandas
    import pyarrow
    from pyspark.sql import DataFrame, functions, types
    from pyspark.sql.pandas.functions import pandas_udf
except ImportError as error:
    error.add_note("unriddle.spark needs the extra `spark`: PySpark, pandas and pyarrow")
    raise

from . import _dated, _native, _notes, _options, _streams
from ._columns import Column
from ._inference import Inferences

__all__ = ["convert", "infer"]

_READABLE = (types.StringType, types.IntegralType, types.DoubleType)
_DATED = (types.DateType, types.TimestampType, types.TimestampNTZType)


@_options.listed(_options.Layout)
def infer(
    dataframe: DataFrame,
    *,
    columns: Iterable[str] | None = None,
    **options: Unpack[_options.Layout],
) -> Inferences:
    """Like `unriddle.infer` for a table. It reads the rows once, or twice with neighbours."""
    found, typed = _streams.infer(_Stream(dataframe, options, _options.Layout), columns, options)
    return _dated.mentioned(found, typed.values())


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
    stream = _Stream(dataframe, options, _options.Options)
    steps = {step.inputs[0]: step for step in _streams.plan(stream, columns, options)}
    if not steps:
        return dataframe

    def column(at: int, field: types.StructField) -> Any:
        if at not in steps:
            return functions.col(f"_{at}").alias(field.name)
        dates = _function(steps[at])(*map(stream.column, steps[at].inputs))
        dates = dates.cast(field.dataType) if at in stream.dated else dates
        return dates.alias(field.name, metadata=field.metadata)

    return stream.numbered.select([column(*own) for own in enumerate(dataframe.schema.fields)])


class _Batch(Column):
    holds_nanoseconds = False
    holds_offsets = False

    def locate(self, found: _native.Witness) -> _notes.Witness:
        return _without_place(found)

    def added_to(self, evidence: _native.Evidence) -> _native.Evidence:
        return evidence.updated_unordered(self.readable_cells())


class _Stream:
    def __init__(self, dataframe: DataFrame, options: Mapping[str, Any], kind: type) -> None:
        if not isinstance(dataframe, DataFrame):
            own = f"{type(dataframe).__module__.partition('.')[0]}.{type(dataframe).__name__}"
            raise TypeError(
                f"expected a Spark DataFrame, not {own}; there is also unriddle.convert"
            )
        if dataframe.isStreaming:
            raise TypeError("a proof needs every row, and a stream has no last one")
        _options.check(options, kind, dataframe.columns)
        _options.refuse_switches(options, "Spark's rows have no order")
        kinds = [field.dataType for field in dataframe.schema.fields]
        self.names = dataframe.columns
        self.readable = [at for at, own in enumerate(kinds) if _is_readable(own)]
        self.dated = [at for at, own in enumerate(kinds) if isinstance(own, _DATED)]
        self.model: Column = _Batch(None)
        self.locate: _notes.Locate = _without_place
        #: With names that are distinct and need no quoting.
        self.numbered = dataframe.toDF(*(f"_{at}" for at in range(len(kinds))))

    def column(self, at: int) -> Any:
        own = functions.col(f"_{at}")
        return own.cast("string") if at in self.dated else own

    def fold(
        self,
        positions: Sequence[int],
        empty: _streams.State,
        add: Callable[[_streams.State, list[Column]], _streams.State],
        merge: Callable[[_streams.State, _streams.State], _streams.State],
    ) -> _streams.State:
        """Each partition has a state of its own, and the driver merges them."""

        def run(batches: Iterable[Any]) -> Iterator[Any]:
            state = empty
            for batch in batches:
                state = add(state, list(map(_Batch, batch.columns)))
            yield pyarrow.RecordBatch.from_pydict({"state": [pickle.dumps(state)]})

        wanted = self.numbered.select([self.column(at).alias(f"_{at}") for at in positions])
        rows = wanted.mapInArrow(run, "state binary").collect()
        return functools.reduce(merge, (pickle.loads(row.state) for row in rows), empty)


def _function(step: _streams.Step) -> Any:
    """Spark sends only a function's own arguments through Arrow."""
    job = step.job

    def run(*columns: pandas.Series) -> pandas.Series:
        dates = job.run(*(_Batch(pyarrow.array(own, from_pandas=True)) for own in columns))
        return pandas.Series(pandas.arrays.ArrowExtensionArray(dates))

    kind: types.DataType = types.DateType()
    if job.target["unit"] != "day":
        kind = types.TimestampType() if job.target["is_instant"] else types.TimestampNTZType()
    # Spark's stubs know only its older form, which states the kind of function.
    return pandas_udf(run, kind)  # type: ignore[call-overload]


def _without_place(found: _native.Witness) -> _notes.Witness:
    return dataclasses.replace(_notes.locate(found), row=None)


def _is_readable(kind: types.DataType) -> bool:
    return isinstance(kind, _READABLE) or (isinstance(kind, types.DecimalType) and kind.scale == 0)
