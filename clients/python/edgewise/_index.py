"""An index counts among the columns: that of a DataFrame, and one that pandas gave to Arrow."""

import json
from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa


def with_index(frame: pd.DataFrame) -> pd.DataFrame:
    """The index becomes the first columns, as in `to_csv`. One that only counts is left out."""
    index = frame.index
    if index.name is None and isinstance(index, pd.RangeIndex) and len(index) != frame.shape[1]:
        return frame
    levels: dict[Hashable, Any] = {}
    for number, name in enumerate(index.names):
        if name is None:
            name = "" if index.nlevels == 1 else f"level {number} of the index"
        elif name in list(frame.columns):
            continue
        levels[name] = index.get_level_values(number)
    return pd.concat([pd.DataFrame(levels), pd.DataFrame(frame).reset_index(drop=True)], axis=1)


def index_fields(schema: pa.Schema) -> list[str]:
    return [level for level in _levels(schema) if level in schema.names]


def is_unnamed_level(field: str) -> bool:
    return field.startswith("__index_level_")


def with_range_stored(first_rows: pa.Table, all_rows: int) -> pa.Table:
    """Of a RangeIndex, pandas notes only the bounds. One with a name may be an end of the edges."""
    match _levels(first_rows.schema):
        case [{"name": str(name), "start": start, "stop": stop, "step": step}] if (
            name not in first_rows.column_names and len(range(start, stop, step)) == all_rows
        ):
            stored = first_rows.append_column(name, [start + step * np.arange(len(first_rows))])
            notes = stored.schema.pandas_metadata
            types = {"pandas_type": "int64", "numpy_type": "int64", "metadata": None}
            columns = [*notes["columns"], {"name": name, "field_name": name, **types}]
            return _noting(stored, columns=columns, index_columns=[name])
    return first_rows


def with_index_reset(table: pa.Table) -> pa.Table:
    """Levels with names become the first columns, and the others go."""
    levels = index_fields(table.schema)
    named = [level for level in levels if not is_unnamed_level(level)]
    table = table.select(named + [name for name in table.column_names if name not in levels])
    return _noting(table, index_columns=[]) if table.schema.pandas_metadata else table


def _levels(schema: pa.Schema) -> list[Any]:
    """Each is the name of a field, or describes a range."""
    return list((schema.pandas_metadata or {}).get("index_columns", []))


def _noting(table: pa.Table, **changes: object) -> pa.Table:
    notes = json.dumps(table.schema.pandas_metadata | changes)
    return table.replace_schema_metadata(table.schema.metadata | {b"pandas": notes})
