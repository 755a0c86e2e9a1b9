"""The engine's columns as a DataFrame. It takes over their memory wherever pandas can."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from edgewise._engine import native
from edgewise._ids import Ids, PlainIds


def frame_of(columns: Sequence[native.Column], ids: Ids) -> pd.DataFrame:
    return pd.DataFrame({column.name: _values_of(column, ids) for column in columns}, copy=False)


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
