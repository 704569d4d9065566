"""The kinds of column. Each gives its cells, and makes one of its own kind from dates."""

from __future__ import annotations

import dataclasses
import datetime
import importlib.util
import sys
from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from typing import Any

from . import _native, _notes
from ._native import Cells

READABLE = "text, whole numbers or doubles"


def is_a(value: object, module: str, *classes: str) -> bool:
    """Like `isinstance`. It imports nothing: whoever has such a value has done that."""
    loaded = sys.modules.get(module)
    return bool(loaded) and isinstance(value, tuple(getattr(loaded, name) for name in classes))


def is_arrow(value: object) -> bool:
    return hasattr(value, "__arrow_c_stream__") or hasattr(value, "__arrow_c_array__")


def is_frame(value: object) -> bool:
    """Whether it is plainly a table. Of other Arrow streams, only reading them would tell."""
    if is_a(value, "pandas", "Series", "Index"):
        return False
    return is_a(value, "pyarrow", "RecordBatchReader") or hasattr(type(value), "columns")


class Column:
    """An Arrow array of any producer. The other kinds say how they differ."""

    container = "arrow"
    holds_nanoseconds = True
    #: Whether its type can have a zone such as +05:30.
    holds_offsets = True
    #: Where it starts, if it is a batch of a longer column.
    first_row = 0

    def __init__(self, values: Any, name: Hashable = None) -> None:
        self.values = values
        self.name = name

    @cached_property
    def cells(self) -> Cells | None:
        """`None` if its type is plainly neither text, numbers nor dates."""
        return Cells.from_arrow(self.values)

    @property
    def is_dated(self) -> bool:
        return self.cells is not None and self.cells.is_dated

    @property
    def is_readable(self) -> bool:
        return self.cells is not None and self.cells.is_readable

    def readable_cells(self) -> Cells:
        if self.cells is not None and self.is_readable:
            return self.cells
        kind = getattr(self.values, "dtype", getattr(self.values, "type", None))
        if kind is None and self.cells is not None:
            kind = self.cells.type_name
        problem = "these are dates already" if self.is_dated else f"expected {READABLE}"
        raise TypeError(f"{problem}: the values have the type {kind}")

    def locate(self, found: _native.Witness) -> _notes.Witness:
        return _notes.locate(found)

    def like(self, dates: Any, unit: str) -> Any:
        if not is_a(self.values, "pyarrow", "Array", "ChunkedArray"):
            return dates
        import pyarrow

        array = pyarrow.array(dates)
        return array if isinstance(self.values, pyarrow.Array) else pyarrow.chunked_array([array])

    def added_to(self, evidence: _native.Evidence) -> _native.Evidence:
        return evidence.updated(self.readable_cells(), 0, self.first_row)

    def as_text(self) -> Column | None:
        """For one with a date type, its local dates and times in ISO 8601."""
        if not is_a(self.values, "pyarrow", "Array", "ChunkedArray"):
            return None
        import pyarrow.compute

        has_zone = getattr(self.values.type, "tz", None)
        local = pyarrow.compute.local_timestamp(self.values) if has_zone else self.values
        return Column(local.cast("string"), self.name)

    def with_own_type(self, dates: Any) -> Any:
        """The `dates` that were read from `as_text`, in this column's type."""
        import pyarrow.compute

        kind = self.values.type
        if zone := getattr(kind, "tz", None):
            dates = pyarrow.compute.assume_timezone(dates, zone)
        return dates.cast(kind)


class ListColumn(Column):
    container = "list"
    holds_nanoseconds = False

    @cached_property
    def cells(self) -> Cells:
        return Cells.from_objects(self.values)

    def like(self, dates: Any, unit: str) -> Any:
        return dates


class PolarsColumn(Column):
    holds_offsets = False

    @cached_property
    def cells(self) -> Cells | None:
        kind = self.values.dtype
        if kind.is_object():
            return Cells.from_objects(self.values)
        return None if kind.is_nested() else Cells.from_arrow(self.values)

    def like(self, dates: Any, unit: str) -> Any:
        return type(self.values)(dates).alias(self.name)

    def as_text(self) -> Column:
        return PolarsColumn(self.text_of(self.values, self.values.dtype), self.name)

    def with_own_type(self, dates: Any) -> Any:
        return self.cast_like(dates, self.values.dtype)

    @staticmethod
    def text_of(dates: Any, kind: Any) -> Any:
        """`as_text`, for a Series or an expression of the type `kind`."""
        local = dates.dt.replace_time_zone(None) if getattr(kind, "time_zone", None) else dates
        return local.cast(str)

    @staticmethod
    def cast_like(dates: Any, kind: Any) -> Any:
        """`with_own_type`, for a Series or an expression."""
        zone = getattr(kind, "time_zone", None)
        return (dates.dt.replace_time_zone(zone) if zone else dates).cast(kind)


class PandasColumn(Column):
    """A Series or an Index."""

    def __init__(self, values: Any, name: Hashable = None) -> None:
        super().__init__(values, name)
        self.container = "arrow" if is_a(values.dtype, "pandas", "ArrowDtype") else "numpy"

    @cached_property
    def cells(self) -> Cells | None:
        kind = self._value_type
        is_double = kind.kind == "f" and getattr(kind, "subtype", kind).itemsize == 8
        is_other = self.container == "numpy" and kind.kind not in "OSUiu" and not is_double
        if is_other or self.is_dated or is_a(kind, "pandas", "IntervalDtype"):
            return None
        is_in_arrow = getattr(kind, "storage", "").startswith("pyarrow")
        is_number = kind.kind in "iuf" and getattr(kind, "isnative", True)
        is_number = is_number and not is_a(kind, "pandas", "SparseDtype")
        # Any other extension type may hand Arrow what it stores, and not what it shows.
        if not (is_in_arrow or is_number) or not has_pyarrow():
            return Cells.from_objects(self.values.to_numpy(object))
        import pyarrow

        return Cells.from_arrow(pyarrow.array(self.values.array, from_pandas=True))

    @property
    def is_dated(self) -> bool:
        return self._value_type.kind == "M" or is_a(self._value_type, "pandas", "PeriodDtype")

    @property
    def _value_type(self) -> Any:
        kind = self.values.dtype
        return kind.categories.dtype if is_a(kind, "pandas", "CategoricalDtype") else kind

    def locate(self, found: _native.Witness) -> _notes.Witness:
        witness, row = _notes.locate(found), found["row"]
        if not is_a(self.values, "pandas", "Series"):
            return witness
        [label] = self.values.index[row : row + 1].tolist()
        is_position = isinstance(label, int) and label == row
        return witness if is_position else dataclasses.replace(witness, label=label)

    def like(self, dates: Any, unit: str) -> Any:
        import numpy
        import pandas

        if self.container == "arrow":
            import pyarrow

            array = pandas.arrays.ArrowExtensionArray(pyarrow.array(dates))
        else:
            array = pandas.array(numpy.asarray(_NumpyDates(dates, unit)), copy=False)
            if dates.offset is not None:
                zone = datetime.timezone(datetime.timedelta(seconds=dates.offset))
                array = array.tz_localize(datetime.UTC).tz_convert(zone)
        if isinstance(self.values, pandas.Index):
            return pandas.Index(array, name=self.name, copy=False)
        series = pandas.Series(array, index=self.values.index, name=self.name, copy=False)
        series.attrs = self.values.attrs
        return series

    def as_text(self) -> Column | None:
        import numpy
        import pandas

        if self._value_type.kind != "M":
            return None
        local = pandas.DatetimeIndex(self.values).tz_localize(None).to_numpy()
        texts = numpy.datetime_as_string(local)
        if isinstance(self.values, pandas.Index):
            return PandasColumn(pandas.Index(texts, dtype=object, name=self.name), self.name)
        series = pandas.Series(texts, self.values.index, dtype=object, name=self.name)
        series.attrs = self.values.attrs
        return PandasColumn(series, self.name)

    def with_own_type(self, dates: Any) -> Any:
        import pandas

        zone = pandas.DatetimeIndex(self.values).tz
        dates = getattr(dates, "dt", dates).tz_localize(zone)
        is_category = is_a(self.values.dtype, "pandas", "CategoricalDtype")
        return dates.astype("category" if is_category else self.values.dtype)


class _NumpyDates:
    """Lends NumPy the memory of `dates`, so that pandas needs no pyarrow."""

    def __init__(self, dates: _native.Dates, unit: str) -> None:
        self.dates = dates
        self.__array_interface__ = {
            "version": 3,
            "shape": (len(dates),),
            "typestr": "=M8[ns]" if unit == "ns" else "=M8[us]",
            "data": (dates.address, False),
        }


def has_pyarrow() -> bool:
    return importlib.util.find_spec("pyarrow") is not None


def column_of(values: object) -> Column:
    if is_frame(values):
        raise TypeError("expected one column, not a table; for that there is unriddle.convert")
    if is_a(values, "pandas", "Series", "Index"):
        return PandasColumn(values, getattr(values, "name", None))
    if is_a(values, "polars", "Series"):
        return PolarsColumn(values, getattr(values, "name", None))
    if is_a(values, "pyspark.sql", "Column"):
        raise TypeError("a proof needs every row, so pass the DataFrame to unriddle.spark.convert")
    if is_arrow(values):
        return Column(values)
    if isinstance(values, str):
        advice = "pass a list, or see all readings of one date with unriddle.readings"
        raise TypeError(f"expected a column, not one string; {advice}")
    if isinstance(values, Iterable) and not isinstance(values, bytes | Mapping | set | frozenset):
        return ListColumn(values)
    is_lazy = is_a(values, "polars", "Expr")
    advice = '; a proof needs every row, so pass frame["name"]' if is_lazy else ""
    kinds = "a list, a pandas or Polars Series, or an Arrow array"
    raise TypeError(f"expected {kinds}, not {type(values).__name__}{advice}")
