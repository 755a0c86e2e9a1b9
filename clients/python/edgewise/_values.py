"""The values of an algorithm's options, by the types that it declares."""

import numbers
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from edgewise._engine import native
from edgewise._errors import InvalidArgumentError
from edgewise._ids import Ids
from edgewise._options import several
from edgewise._rows import column_of
from edgewise.v1 import edgewise_pb2 as pb

_WANTED: dict[int, str] = {
    pb.OPTION_TYPE_FLAG: "a bool",
    pb.OPTION_TYPE_INTEGER: "an int",
    pb.OPTION_TYPE_NUMBER: "a float",
    pb.OPTION_TYPE_NUMBERS: "a float, or several",
    pb.OPTION_TYPE_TABLE: "a DataFrame, a Series or a dict",
}


def value_of(option: pb.OptionInfo, value: Any, ids: Ids) -> pb.OptionValue:
    keyword, kind = option.name.replace("-", "_"), option.type
    if kind in (pb.OPTION_TYPE_VERTEX, pb.OPTION_TYPE_VERTICES):
        listed = [value] if kind == pb.OPTION_TYPE_VERTEX else value
        return pb.OptionValue(vertices=vertex_list(keyword, listed, ids))
    if kind == pb.OPTION_TYPE_TABLE and isinstance(value, pd.DataFrame | pd.Series | Mapping):
        return pb.OptionValue(table=_side_table(keyword, option, _columns_of(value, option), ids))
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


def _columns_of(table: Any, option: pb.OptionInfo) -> "list[pd.Series[Any]]":
    """A key is a vertex, or a tuple of as many as the option takes in a row."""
    if not isinstance(table, pd.DataFrame):
        keys, values = column_of(table.keys()), column_of(value for _, value in table.items())
        count = sum(column.is_vertex for column in option.columns)
        if count == 1:
            return [keys, values]
        if not all(isinstance(key, tuple) and len(key) == count for key in keys):
            raise InvalidArgumentError(f"each key of {option.name} is {count} vertices")
        return [*(column_of(key[i] for key in keys) for i in range(count)), values]
    # An index that has no name holds the vertices only if no column can.
    required = sum(column.required for column in option.columns)
    names = set(table.index.names) - {None, *table.columns}
    if names or table.shape[1] < required:
        table = table.reset_index()
    places = native.pick_side_columns(list(map(str, table.columns)), option.SerializeToString())
    return [table.iloc[:, place] for place in places]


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
        try:
            table.columns.add(numbers=pb.NumberValues(values=column.astype(np.float64).tolist()))
        except (TypeError, ValueError) as error:
            raise InvalidArgumentError(
                f"each {wanted.name} of {keyword} is a number: {error}"
            ) from None
    return table
