"""Whatever offers Arrow's C stream. Some offer it only once, so each is asked only once."""

import contextlib
import dataclasses
import sys
import warnings
from collections.abc import Callable, Collection, Iterator
from typing import Any

import pandas as pd
import pyarrow as pa

from edgewise._arrow_types import frame_of_table
from edgewise._errors import InputWarning, InvalidArgumentError
from edgewise._index import with_range_stored

# As many as the engine looks at, to lay a table out.
ROWS_TO_LAY_OUT = 1000


@dataclasses.dataclass(frozen=True)
class Source:
    """A table whose columns are read only once they are known to be needed."""

    head: pa.Table  # The first rows of all columns.
    read: Callable[[Collection[str]], pa.Table]  # All rows of the columns with these names.

    @classmethod
    def of(cls, table: pa.Table) -> "Source":
        table = with_range_stored(table, len(table))
        head = table.slice(0, rows_in_head(table.num_columns))
        return cls(head, lambda names: only(table, names))

    def read_all(self) -> pa.Table:
        return self.read(self.head.column_names)


def rows_in_head(width: int) -> int:
    """Enough to see that there are more than the engine looks at, and whether it is square."""
    return max(ROWS_TO_LAY_OUT, width) + 1


def only(table: pa.Table, names: Collection[str]) -> pa.Table:
    return table.select([place for place, name in enumerate(table.column_names) if name in names])


def collected(data: Any) -> Any:
    """Runs a lazy frame of Polars. Anything else stays as it is."""
    polars = sys.modules.get("polars")
    if polars and isinstance(data, polars.LazyFrame):
        data = data.collect()
    if polars and isinstance(data, polars.Series | polars.DataFrame):
        kinds = data.dtypes if isinstance(data, polars.DataFrame) else [data.dtype]
        if polars.Object in kinds:  # Its stream would have their addresses.
            return data.to_pandas()
    return data


def is_arrow(data: object) -> bool:
    """pandas offers the stream too, but cannot put all that it holds into it."""
    offers = hasattr(data, "__arrow_c_stream__") or hasattr(data, "__arrow_c_array__")
    return offers and not isinstance(data, pd.DataFrame | pd.Series)


def source_of(data: Any) -> Source:
    with naming_errors(f"this {type(data).__name__}"):
        table = pa.table(data)
    if isinstance(data, pa.RecordBatchReader) and len(table) == 0:
        message = "the stream has no rows; if it was read before, it cannot be read again"
        warnings.warn(message, InputWarning, stacklevel=2)
    return Source.of(table)


def columns_of(data: Any) -> pd.DataFrame:
    """Of a table, or of a single column."""
    with naming_errors(f"this {type(data).__name__}"):
        values = pa.chunked_array(data if hasattr(data, "__arrow_c_stream__") else [pa.array(data)])
    columns = values.flatten() if pa.types.is_struct(values.type) else [values]
    return frame_of_table(pa.table(columns, list(map(str, range(len(columns))))))


@contextlib.contextmanager
def naming_errors(what: object) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError) as error:
        # Arrow reports damaged data as an OSError without a number.
        if isinstance(error, MemoryError) or getattr(error, "errno", None):
            raise
        raise InvalidArgumentError(f"{what} cannot be read: {error}") from error
