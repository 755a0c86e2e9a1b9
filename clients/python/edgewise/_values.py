"""The values of an algorithm's options, by the types that it declares."""

import numbers
import os
from collections.abc import Iterable, Mapping, Set
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from edgewise._arrow import Source, collected, is_arrow, source_of
from edgewise._arrow_files import source_at
from edgewise._arrow_types import frame_of_table
from edgewise._engine import native
from edgewise._errors import InvalidArgumentError
from edgewise._ids import Ids, as_cells
from edgewise._options import several
from edgewise._rows import column_of
from edgewise.v1 import edgewise_pb2 as pb

_WANTED: dict[int, str] = {
    pb.OPTION_TYPE_FLAG: "a bool",
    pb.OPTION_TYPE_INTEGER: "an int",
    pb.OPTION_TYPE_NUMBER: "a float",
    pb.OPTION_TYPE_NUMBERS: "a float, or several",
    pb.OPTION_TYPE_TABLE: "a DataFrame, an Arrow table, a Series, a dict, tuples or a path",
}


def value_of(option: pb.OptionInfo, value: Any, ids: Ids) -> pb.OptionValue:
    keyword, kind = option.name.replace("-", "_"), option.type
    if kind in (pb.OPTION_TYPE_VERTEX, pb.OPTION_TYPE_VERTICES):
        listed = [value] if kind == pb.OPTION_TYPE_VERTEX else value
        return pb.OptionValue(vertices=vertex_list(keyword, listed, ids))
    if kind == pb.OPTION_TYPE_TABLE and (table := _table_of(keyword, option, value, ids)):
        return pb.OptionValue(table=table)
    if kind == pb.OPTION_TYPE_FLAG and isinstance(value, bool | np.bool_):
        return pb.OptionValue(flag=bool(value))
    if kind == pb.OPTION_TYPE_INTEGER and _is_number(value) and isinstance(value, numbers.Integral):
        return pb.OptionValue(integer=int(value))
    if kind in (pb.OPTION_TYPE_NUMBER, pb.OPTION_TYPE_NUMBERS) and _is_number(value):
        return pb.OptionValue(number=float(value))
    if kind == pb.OPTION_TYPE_NUMBERS and isinstance(value, Iterable):
        value = list(value)
        if all(map(_is_number, value)):
            return pb.OptionValue(numbers=pb.NumberValues(values=map(float, value)))
    raise TypeError(f"{keyword} takes {_WANTED[kind]}, not {value!r}")


def vertex_list(keyword: str, vertices: object, ids: Ids) -> pb.VertexList:
    return pb.VertexList(ids=map(ids.text_of, several(keyword, vertices)))


def _is_number(value: object) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def _table_of(keyword: str, option: pb.OptionInfo, value: Any, ids: Ids) -> pb.SideTable | None:
    """None if the value is no table."""
    source: Source | None = None
    if isinstance(value, str | os.PathLike):
        (path := Path(value).expanduser()).stat()  # For the usual FileNotFoundError.
        if not (source := source_at([path])):
            read = native.read_side_table(path.absolute(), option.SerializeToString())
            return pb.SideTable.FromString(read)
    elif is_arrow(value := collected(value)):
        source = source_of(value)
    if source:
        value = frame_of_table(source.read_all())
    if not isinstance(value, Iterable):
        return None
    return _side_table(keyword, option, _columns_of(value, option), ids)


def _columns_of(table: Any, option: pb.OptionInfo) -> "list[pd.Series[Any]]":
    required = sum(column.required for column in option.columns)
    if not isinstance(table, pd.DataFrame):
        rows = _rows_of(table, option)
        widths = set(map(len, rows)) or {required}
        if len(widths) > 1 or not required <= min(widths) <= len(option.columns):
            shape = ", ".join(column.name for column in option.columns[:required])
            raise InvalidArgumentError(f"each row of {option.name} is ({shape})")
        return [column_of(row[i] for row in rows) for i in range(min(widths))]
    # An index that has no name holds the vertices only if no column can.
    names = set(table.index.names) - {None, *table.columns}
    if names or table.shape[1] < required:
        table = pd.DataFrame(table).reset_index()
    places = native.pick_side_columns(list(map(str, table.columns)), option.SerializeToString())
    return [table.iloc[:, place] for place in places]


def _rows_of(table: Iterable[Any], option: pb.OptionInfo) -> list[tuple[Any, ...]]:
    """A key is a vertex, or a tuple of as many as the option takes in a row."""

    def spread(cells: object) -> tuple[Any, ...]:
        return tuple(cells) if isinstance(cells, tuple | list | np.ndarray) else (cells,)

    count = sum(column.is_vertex for column in option.columns)
    takes_numbers = any(column.required for column in option.columns[count:])
    # The edges of a NetworkX graph are both a mapping and a set.
    if not isinstance(table, pd.Series | Mapping) or isinstance(table, Set):
        return list(map(spread, table))
    if not takes_numbers:
        raise InvalidArgumentError(f"{option.name} takes edges without values; pass a list of them")
    items = list(table.items())
    if count > 1 and not all(isinstance(key, tuple) and len(key) == count for key, _ in items):
        raise InvalidArgumentError(f"each key of {option.name} is {count} vertices")
    return [(*(key if count > 1 else (key,)), *spread(value)) for key, value in items]


def _side_table(
    keyword: str, option: pb.OptionInfo, columns: "list[pd.Series[Any]]", ids: Ids
) -> pb.SideTable:
    table = pb.SideTable()
    for wanted, column in zip(option.columns, columns, strict=False):
        if (missing := column.isna()).any():
            raise InvalidArgumentError(f"row {missing.argmax()} of {keyword} has no {wanted.name}")
        if wanted.is_vertex:
            table.columns.add(text=pb.TextValues(values=map(ids.text_of, column.tolist())))
            continue
        if column.dtype.kind == "f":
            column = pd.Series(as_cells(column))  # A float32 of 0.1 is 0.1.
        try:
            table.columns.add(numbers=pb.NumberValues(values=column.astype(np.float64).tolist()))
        except (TypeError, ValueError) as error:
            raise InvalidArgumentError(
                f"each {wanted.name} of {keyword} is a number: {error}"
            ) from None
    return table
