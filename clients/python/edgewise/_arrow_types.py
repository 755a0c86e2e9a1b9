"""Between Arrow's types and those of pandas, and among Arrow's own, without changing a value."""

import contextlib
import uuid
from collections.abc import Sequence
from typing import Any

import pandas as pd
import pyarrow as pa

from edgewise._errors import InvalidArgumentError
from edgewise._index import index_fields

# The first of these that holds them all is the type of integers that have no other.
_WIDE_INTEGERS = (pa.int64(), pa.uint64(), pa.decimal128(38))


def frame_of_table(table: pa.Table) -> pd.DataFrame:
    """As `to_pandas`, which would make floats of integers beside a null, and bytes of a UUID."""
    columns = list(map(_fit_for_pandas, table.columns))
    plain = pa.Table.from_arrays(columns, table.column_names, metadata=table.schema.metadata)
    try:
        frame: pd.DataFrame = plain.to_pandas(integer_object_nulls=True)
    except (ValueError, OverflowError, NotImplementedError) as error:
        names = ", ".join(table.column_names)
        raise InvalidArgumentError(f"pandas cannot hold the columns {names}: {error}") from None
    levels = index_fields(table.schema)
    in_frame = (
        column for column, f in zip(columns, table.schema, strict=True) if f.name not in levels
    )
    for place, column in enumerate(in_frame):
        if column.type == pa.uuid():
            frame.isetitem(place, pd.array(column.to_pylist(), dtype=object))
        elif pa.types.is_integer(column.type) and column.null_count:
            numbers = column.fill_null(0).to_numpy().copy()
            frame.isetitem(place, pd.arrays.IntegerArray(numbers, column.is_null().to_numpy()))
    return frame


def array_of(values: "pd.Series[Any]") -> pa.Array:
    """Raises a ValueError if no one type of Arrow's holds them all."""
    if len(values) and values.dtype == object and all(isinstance(v, uuid.UUID) for v in values):
        return pa.array([value.bytes for value in values], pa.uuid())
    try:
        return pa.array(values)
    except OverflowError:
        return integers_of(pa.array(values.map(str, na_action="ignore")))
    except pa.ArrowException as error:
        raise ValueError(error) from None


def integers_of(values: pa.Array) -> pa.Array:
    for kind in _WIDE_INTEGERS:
        with contextlib.suppress(pa.ArrowInvalid):
            return values.cast(kind)
    raise ValueError("no integer of Arrow's has more than 38 digits")


def as_type(values: pa.Array, kind: pa.DataType) -> pa.ChunkedArray:
    if values.null_count == len(values):
        return pa.chunked_array([pa.nulls(len(values), kind)])
    if pa.types.is_dictionary(kind):
        values = values.dictionary_encode()
    return _cast_back(values, kind)


def values_at(column: pa.ChunkedArray, rows: pa.ChunkedArray) -> pa.ChunkedArray:
    """As `take`, which knows no views."""
    return _cast_back(column.cast(_without_views(column.type)).take(rows), column.type)


def joined(columns: Sequence[pa.ChunkedArray]) -> pa.ChunkedArray | None:
    """End to end, in a type that holds them all, if there is one."""
    if len({column.type for column in columns}) > 1:
        columns = list(map(_widened, columns))
    with contextlib.suppress(pa.ArrowException):
        parts = [pa.table([column], [""]) for column in columns]
        return pa.concat_tables(parts, promote_options="permissive").column(0)
    if all(pa.types.is_integer(column.type) or column.type == pa.null() for column in columns):
        return integers_of(joined([column.cast(pa.large_string()) for column in columns]))
    return None


def _cast_back(values: pa.Array | pa.ChunkedArray, kind: pa.DataType) -> pa.ChunkedArray:
    table = pa.table([values.cast(kind)], [""])
    if kind != _without_views(kind):
        # Before pyarrow 25, a cast to views of short texts leaves a null buffer, on which the C
        # stream crashes. Writing and reading fills it in.
        written = pa.BufferOutputStream()
        with pa.ipc.new_stream(written, table.schema) as writer:
            writer.write_table(table)
        table = pa.ipc.open_stream(written.getvalue()).read_all()
    return table.column(0)


def _widened(column: pa.ChunkedArray) -> pa.ChunkedArray:
    column = column.cast(_without_views(column.type))
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    if column.type == pa.float32():  # Through its text, so that 0.1 stays 0.1.
        column = column.cast(pa.large_string()).cast(pa.float64())
    return column


def _fit_for_pandas(column: pa.ChunkedArray) -> pa.ChunkedArray:
    column = column.cast(kind := _without_views(column.type))
    if not pa.types.is_dictionary(kind):
        return column
    if any(part.dictionary.null_count for part in column.chunks):  # No category can be null.
        return column.cast(kind.value_type).dictionary_encode()
    # Polars has unsigned indices, and pandas signed ones.
    return column.cast(pa.dictionary(pa.int32(), kind.value_type, kind.ordered))


def _without_views(kind: pa.DataType) -> pa.DataType:
    """Polars has all its text as views, for which many functions of Arrow have no kernel."""
    if pa.types.is_dictionary(kind):
        return pa.dictionary(kind.index_type, _without_views(kind.value_type), kind.ordered)
    if pa.types.is_struct(kind):
        return pa.struct(map(_field_without_views, kind))
    if pa.types.is_large_list(kind):
        return pa.large_list(_field_without_views(kind.value_field))
    if pa.types.is_list(kind) or pa.types.is_fixed_size_list(kind):
        return pa.list_(_field_without_views(kind.value_field), getattr(kind, "list_size", -1))
    if pa.types.is_string_view(kind):
        return pa.large_string()
    return pa.large_binary() if pa.types.is_binary_view(kind) else kind


def _field_without_views(field: pa.Field) -> pa.Field:
    return field.with_type(_without_views(field.type))
