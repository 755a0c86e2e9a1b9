"""The engine's columns as a DataFrame or an Arrow table. Each shares their memory if it can."""

import contextlib
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from edgewise._arrow_types import as_type
from edgewise._engine import native
from edgewise._errors import InvalidArgumentError
from edgewise._ids import Ids, PlainIds, arrow_view


def frame_of(columns: Sequence[native.Column], ids: Ids) -> pd.DataFrame:
    return pd.DataFrame({column.name: _values_of(column, ids) for column in columns}, copy=False)


def table_of(columns: Sequence[native.Column], ids: Ids) -> pa.Table:
    fields, arrays = [], []
    for column in columns:
        array, metadata = arrow_view(column), None
        if column.holds_ids:
            array, metadata = _ids_in(array, ids)
        fields.append(pa.field(column.name, array.type, metadata=metadata))
        arrays.append(array)
    return pa.table(arrays, schema=pa.schema(fields))


def _ids_in(texts: pa.Array, ids: Ids) -> tuple[pa.ChunkedArray, dict[bytes, bytes] | None]:
    """With the metadata of their field."""
    try:
        array = ids.to_arrow(texts)
    except ValueError as error:
        raise InvalidArgumentError(
            f"no one type of Arrow's holds these ids, so take the result as a DataFrame: {error}"
        ) from None
    if ids.field is not None:
        # A vertex that was listed beside the edges may not fit the type of their ends.
        with contextlib.suppress(pa.ArrowException):
            return as_type(array, ids.field.type), ids.field.metadata
    return pa.chunked_array([array]), None


def _values_of(column: native.Column, ids: Ids) -> Any:
    buffers, validity = column.buffers(), column.validity()
    is_text = len(buffers) == 2
    if not column.holds_ids:
        ids = PlainIds()
    if validity is None:
        return ids.decode(column) if is_text else buffers[0]

    missing = np.unpackbits(validity, count=len(column), bitorder="little") == 0
    if is_text:
        texts = zip(column.texts(), missing, strict=True)
        return pd.Series([None if gone else ids.parse(text) for text, gone in texts], dtype=object)
    if buffers[0].dtype.kind == "i":
        return pd.arrays.IntegerArray(buffers[0], missing)
    buffers[0][missing] = np.nan
    return buffers[0]
