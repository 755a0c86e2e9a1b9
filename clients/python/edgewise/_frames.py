"""A DataFrame as rows. The engine lays it out from its first rows, as it would a file."""

from collections.abc import Hashable
from typing import Any

import pandas as pd

from edgewise._engine import native
from edgewise._errors import InvalidArgumentError
from edgewise._matrices import rows_of_dense
from edgewise._options import GraphOptions, several
from edgewise._rows import Rows, column_of
from edgewise.v1 import edgewise_pb2 as pb

# Of the first rows, which are turned into text.
_MOST_ROWS = 1000
_MOST_CELLS = 12_000
_LONGEST_CELL = 64


def rows_of_frame(frame: pd.DataFrame, options: GraphOptions) -> Rows:
    if options.get("format") not in (None, "matrix", "edgelist"):
        raise InvalidArgumentError('the format of a frame or an array is "matrix" or "edgelist"')
    table = _with_index(frame)
    if options.get("format") == "matrix":
        return _of_matrix(table, options)
    request = _request(table, options).SerializeToString()
    answer = pb.PickColumnsResponse.FromString(native.pick_columns(request))
    if answer.is_matrix:
        return _of_matrix(table, options)

    def column_at(position: int, role: str) -> "pd.Series[Any]":
        column = table.iloc[:, position]
        if (missing := column.isna()).any():
            raise InvalidArgumentError(f"row {missing.argmax()} has no {role}")
        return column

    picked = answer.picked
    vertices = column_of(several("vertices", options.get("vertices", ())))
    if vertices.isna().any():
        raise InvalidArgumentError("vertices has a missing value")
    return Rows(
        vertices,
        column_at(picked.source, "source"),
        column_at(picked.target, "target"),
        column_at(picked.weight, "weight") if picked.HasField("weight") else None,
        options.get("directed"),
        column_at(picked.direction, "type") if picked.HasField("direction") else None,
    )


def _with_index(frame: pd.DataFrame) -> pd.DataFrame:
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
    return pd.concat([pd.DataFrame(levels), frame.reset_index(drop=True)], axis=1)


def _text_of(cell: Any) -> str:
    if cell is None or cell is pd.NA:
        return ""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _request(table: pd.DataFrame, options: GraphOptions) -> pb.PickColumnsRequest:
    labels: list[Hashable] = list(table.columns)

    def position_of(label: Hashable) -> int | None:
        if label is not None and labels.count(label) != 1:
            count = "more than one" if label in labels else "no"
            raise InvalidArgumentError(f"there is {count} column {label!r} among {labels}")
        return None if label is None else labels.index(label)

    def cells(row: Any) -> list[str]:
        texts = map(_text_of, row)
        return [ascii(text)[1:-1] if not text.isprintable() else text for text in texts]

    def cut(texts: list[str]) -> list[str]:
        return [t if len(t) <= _LONGEST_CELL else f"{t[:40]}...{hash(t):x}" for t in texts]

    count = min(_MOST_ROWS, max(_MOST_CELLS // max(len(labels), 1), 2))
    first = table.iloc[:count].astype(object).to_numpy().tolist()
    return pb.PickColumnsRequest(
        names=cut(cells(labels)),
        weighted=options.get("weighted", False),
        given=pb.ColumnPositions(
            source=position_of(options.get("source_column")),
            target=position_of(options.get("target_column")),
            weight=position_of(options.get("weight_column")),
        ),
        rows=[pb.TextValues(values=cut(cells(row))) for row in first],
        has_more_rows=len(table) > count,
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
