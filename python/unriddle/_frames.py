"""The kinds of table. Each gives its columns, and makes a copy with some of them replaced."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any, Protocol

from ._columns import Column, PandasColumn, PolarsColumn, has_pyarrow, is_a, is_arrow, is_frame

_COLUMNS = [
    ("pandas", "Series", "Index"),
    ("polars", "Series"),
    ("pyarrow", "Array", "ChunkedArray"),
]


class Frame(Protocol):
    def columns(self) -> list[Column]: ...

    def replaced(self, columns: Mapping[int, Any]) -> Any: ...


class PandasFrame:
    def __init__(self, frame: Any) -> None:
        self.frame = frame

    def columns(self) -> list[Column]:
        return [PandasColumn(series, name) for name, series in self.frame.items()]

    def replaced(self, columns: Mapping[int, Any]) -> Any:
        import pandas

        # Before pandas 3, an edit of a shallow copy would change the caller's frame too.
        frame = self.frame.copy(deep=int(pandas.__version__.partition(".")[0]) < 3)
        for position, series in columns.items():
            frame.isetitem(position, series.array)
        return frame


class PolarsFrame:
    def __init__(self, frame: Any) -> None:
        self.frame = frame

    def columns(self) -> list[Column]:
        return [PolarsColumn(series, series.name) for series in self.frame.iter_columns()]

    def replaced(self, columns: Mapping[int, Any]) -> Any:
        frame = self.frame.clone()
        for position, series in columns.items():
            frame.replace_column(position, series)
        return frame


class ArrowFrame:
    """A pyarrow Table or RecordBatch."""

    def __init__(self, table: Any) -> None:
        self.table = table

    def columns(self) -> list[Column]:
        return list(map(Column, self.table.columns, self.table.schema.names))

    def replaced(self, columns: Mapping[int, Any]) -> Any:
        table = self.table
        for position, array in columns.items():
            field = table.schema.field(position).with_type(array.type)
            field = field.with_nullable(field.nullable or array.null_count > 0)
            table = table.set_column(position, field, array)
        if not columns or not table.schema.metadata:
            return table
        # pandas and Spark note each column's type here, and would go by the old one.
        metadata = dict(table.schema.metadata)
        metadata.pop(b"org.apache.spark.sql.parquet.row.metadata", None)
        if b"pandas" in metadata:
            noted = json.loads(metadata[b"pandas"])
            names = {table.schema.names[position] for position in columns}
            for column in noted.get("columns", []):
                if column.get("field_name") in names:
                    column.update(pandas_type="object", numpy_type="object", metadata=None)
            metadata[b"pandas"] = json.dumps(noted).encode()
        return table.replace_schema_metadata(metadata)


def with_known_kind(value: object) -> object:
    """An Arrow stream of an unknown producer as a pyarrow table or column, whichever it is.

    A stream can be read only once, so its type cannot be looked at in passing.
    """
    is_known = is_frame(value) or any(is_a(value, *kinds) for kinds in _COLUMNS)
    if is_known or not is_arrow(value) or not has_pyarrow():
        return value
    import pyarrow

    is_stream = hasattr(value, "__arrow_c_stream__")
    column = pyarrow.chunked_array(value if is_stream else [pyarrow.array(value)])
    if not pyarrow.types.is_struct(column.type):
        return column
    return pyarrow.Table.from_arrays(column.flatten(), schema=pyarrow.schema(column.type))


def frame_of(value: object) -> Frame:
    if is_a(value, "pandas", "DataFrame"):
        return PandasFrame(value)
    if is_a(value, "polars", "DataFrame"):
        return PolarsFrame(value)
    if is_a(value, "pyarrow", "Table", "RecordBatch"):
        return ArrowFrame(value)
    if is_a(value, "pyspark.sql", "DataFrame"):
        advice = "; for Spark there is unriddle.spark"
    elif isinstance(value, Mapping):
        advice = "; make one of it first"
    elif not is_frame(value):
        advice = "; for one column there is unriddle.to_dates"
    elif is_arrow(value):
        import pyarrow

        return ArrowFrame(pyarrow.table(value))
    else:
        advice = ""
    raise TypeError(f"expected a pandas, Polars or Arrow table, not {type(value).__name__}{advice}")
