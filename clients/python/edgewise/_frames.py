"""A DataFrame as rows. The engine lays it out from its first rows, as it would a file."""

import dataclasses
from collections.abc import Hashable
from typing import Any

import pandas as pd

from edgewise._arrow import ROWS_TO_LAY_OUT
from edgewise._engine import native
from edgewise._errors import InvalidArgumentError
from edgewise._index import with_index
from edgewise._kept import KeptFrame
from edgewise._lines import end_points, joins_at_points
from edgewise._matrices import rows_of_dense
from edgewise._options import GraphOptions, several
from edgewise._rows import Rows, column_of
from edgewise.v1 import edgewise_pb2 as pb

# Of the first rows, which are turned into text.
_MOST_CELLS = 12_000
_LONGEST_CELL = 64

_NO_VERTICES = column_of(())
_END_POINTS = ("its first point", "its last point")


def rows_of_frame(frame: pd.DataFrame, options: GraphOptions) -> Rows:
    if options.get("format") not in (None, "matrix", "edgelist", "lines"):
        raise InvalidArgumentError(
            'the format of a table or an array is "matrix", "edgelist" or "lines"'
        )
    table = with_index(frame)
    if options.get("format") == "matrix":
        return _of_matrix(table, options)
    is_joined = joins_at_points(frame, list(map(str, table.columns)), options)
    if is_joined:
        ends = pd.DataFrame(dict(zip(_END_POINTS, end_points(frame), strict=True)))
        table = pd.concat([ends, pd.DataFrame(frame).reset_index(drop=True)], axis=1)
        options = {**options, "source_column": _END_POINTS[0], "target_column": _END_POINTS[1]}
    places = lay_out(table, options)
    if places is None:
        return _of_matrix(table, options)
    columns = [column for _, column in table.items()]
    rows = rows_of_columns(options, **{role: columns[place] for role, place in places.items()})
    return dataclasses.replace(rows, declares_vertices=is_joined, given=lambda: KeptFrame(frame))


def lay_out(table: pd.DataFrame, options: GraphOptions) -> dict[str, int] | None:
    """The place of each column that `rows_of_columns` takes, or None if it is a matrix."""
    columns = [column for _, column in table.items()]
    request = _request(list(table.columns), columns, options).SerializeToString()
    answer = pb.PickColumnsResponse.FromString(native.pick_columns(request))
    if answer.is_matrix:
        return None
    places = {field.name: place for field, place in answer.picked.ListFields()}
    if "key" in (names := [str(label).lower() for label in table.columns]):
        places["key"] = names.index("key")
    return places


def rows_of_columns(
    options: GraphOptions,
    source: "pd.Series[Any]",
    target: "pd.Series[Any]",
    weight: "pd.Series[Any] | None" = None,
    direction: "pd.Series[Any] | None" = None,
    key: "pd.Series[Any] | None" = None,
) -> Rows:
    roles = {"source": source, "target": target, "weight": weight, "type": direction}
    for role, column in roles.items():
        if column is not None and (missing := pd.isna(column.array)).any():
            raise InvalidArgumentError(f"row {missing.argmax()} has no {role}")
    vertices = _NO_VERTICES
    if "vertices" in options:
        vertices = column_of(several("vertices", options["vertices"]))
        if vertices.isna().any():
            raise InvalidArgumentError("vertices has a missing value")
    return Rows(vertices, source, target, weight, options.get("directed"), direction, keys=key)


def _text_of(cell: Any) -> str:
    if cell is None or cell is pd.NA:
        return ""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _shown(cell: Any) -> str:
    text = _text_of(cell)
    text = text if text.isprintable() else ascii(text)[1:-1]
    return text if len(text) <= _LONGEST_CELL else f"{text[:40]}...{hash(text):x}"


def _first_cells(column: "pd.Series[Any]", count: int) -> list[str]:
    if column.dtype.name == "geometry":  # Its text is slow to make, and says nothing.
        return ["geometry"] * min(len(column), count)
    values = (column if len(column) <= count else column.iloc[:count]).tolist()
    return [
        str(cell) if type(cell) is int and cell.bit_length() <= 64 else _shown(cell)
        for cell in values
    ]


def _request(
    labels: list[Hashable], columns: "list[pd.Series[Any]]", options: GraphOptions
) -> pb.PickColumnsRequest:
    def position_of(label: Hashable) -> int | None:
        if label is not None and labels.count(label) != 1:
            count = "more than one" if label in labels else "no"
            raise InvalidArgumentError(f"there is {count} column {label!r} among {labels}")
        return None if label is None else labels.index(label)

    count = min(ROWS_TO_LAY_OUT, max(_MOST_CELLS // max(len(labels), 1), 2))
    first = zip(*(_first_cells(column, count) for column in columns), strict=True)
    return pb.PickColumnsRequest(
        names=map(_shown, labels),
        weighted=options.get("weighted", False),
        given=pb.ColumnPositions(
            source=position_of(options.get("source_column")),
            target=position_of(options.get("target_column")),
            weight=position_of(options.get("weight_column")),
        ),
        rows=[{"values": row} for row in first],
        has_more_rows=any(len(column) > count for column in columns),
        is_edge_list=options.get("format") == "edgelist",
    )


def _of_matrix(table: pd.DataFrame, options: GraphOptions) -> Rows:
    """Its first column has the labels of the rows, or only counts them."""
    labels, entries = table.iloc[:, 0], table.iloc[:, 1:]
    if entries.shape[0] != entries.shape[1]:
        raise InvalidArgumentError(f"an adjacency matrix is square, not of shape {table.shape}")
    above = pd.Index(map(_text_of, entries.columns))
    beside = pd.Index(map(_text_of, labels.tolist()))
    if above.is_unique and set(above) == set(beside):
        entries = entries.iloc[:, above.get_indexer(beside)]
    elif above.is_unique and labels.tolist() == list(range(len(labels))):
        labels = column_of(entries.columns)
    else:
        raise InvalidArgumentError("an adjacency matrix has the same distinct labels on both sides")
    return rows_of_dense(labels, entries, options)
