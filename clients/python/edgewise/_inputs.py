"""Whatever holds edges in Python, as rows."""

import sys
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from edgewise._arrow import Source, collected, is_arrow, source_of
from edgewise._arrow_rows import rows_of_arrow
from edgewise._attributes import frame_of_networkx
from edgewise._errors import InvalidArgumentError
from edgewise._frames import rows_of_columns, rows_of_frame
from edgewise._kept import KeptFrame
from edgewise._matrices import rows_of_sparse
from edgewise._options import GraphOptions, forbid
from edgewise._rows import Rows, column_of


def rows_of(edges: Any, options: GraphOptions) -> Rows:
    # An object of a package that has not been imported cannot exist.
    networkx, sparse = sys.modules.get("networkx"), sys.modules.get("scipy.sparse")
    if sparse and sparse.issparse(edges):
        return rows_of_sparse(sparse.csr_array(edges, copy=True), options)
    forbid(options, "anything but a sparse matrix", "zero_edges")
    if networkx and isinstance(edges, networkx.Graph):
        return _of_networkx(edges, options)
    edges = collected(edges)
    if isinstance(edges, pd.DataFrame):
        return rows_of_frame(edges, options)
    if isinstance(edges, Source):
        return rows_of_arrow(edges, options)
    if is_arrow(edges):
        return rows_of_arrow(source_of(edges), options)
    if hasattr(edges, "to_pandas"):
        return rows_of_frame(pd.DataFrame(edges.to_pandas()), options)
    if isinstance(edges, np.ndarray):
        if edges.ndim != 2:
            raise InvalidArgumentError(f"an array of edges has two dimensions, not {edges.ndim}")
        return _of_array(pd.DataFrame(np.asarray(edges)), options)
    return _of_tuples(edges, options)


def _of_tuples(edges: Any, options: GraphOptions) -> Rows:
    if isinstance(edges, Mapping) or not isinstance(edges, Iterable):
        raise TypeError(
            f"a {type(edges).__name__} cannot be read as edges; "
            "pass a DataFrame, a list of pairs or a whole NetworkX graph"
        )
    rows = list(edges)
    for number, row in enumerate(rows):
        if not isinstance(row, tuple | list | np.ndarray) or len(row) != len(rows[0]):
            raise InvalidArgumentError(
                f"row {number} is {row!r}, but all must be (source, target), "
                "or all (source, target, weight)"
            )
    columns = list(map(column_of, zip(*rows, strict=True) if rows else [(), (), ()]))
    # Where there is nothing to lay out, a frame would take longer than a small job.
    is_plain = not options.keys() & {"source_column", "target_column", "weight_column", "format"}
    weighted = bool(options.get("weighted"))
    if is_plain and len(rows) != len(columns) and 2 + weighted <= len(columns) <= 3:
        return rows_of_columns(options, columns[0], columns[1], columns[2] if weighted else None)
    return _of_array(pd.DataFrame(dict(enumerate(columns))), options)


def _of_array(frame: pd.DataFrame, options: GraphOptions) -> Rows:
    """Its rows are (source, target[, weight]), unless it is a square of numbers."""
    height, width = frame.shape
    if options.keys() & {"source_column", "target_column"} or options.get("format") == "matrix":
        return rows_of_frame(frame, options)
    is_square = height == width and all(t.kind in "biuf" for t in frame.infer_objects().dtypes)
    if is_square and "format" not in options:
        return rows_of_frame(frame, options)
    if width not in (2, 3):
        raise InvalidArgumentError(
            f"rows of edges have 2 or 3 columns, and an adjacency matrix is square; this has the "
            f"shape {frame.shape}, so name its source_column and target_column"
        )
    return rows_of_frame(frame, {**options, "source_column": 0, "target_column": 1})


def _of_networkx(graph: Any, options: GraphOptions) -> Rows:
    forbid(options, "a NetworkX graph", "source_column", "target_column", "vertices", "format")
    if options.get("ids") == "loose":
        raise InvalidArgumentError("a NetworkX graph declares its nodes, so their ids are exact")
    if options.get("directed") and not graph.is_directed():
        graph = graph.to_directed(as_view=True)
    attribute = options.get("weight_column", "weight")
    weighted = options.get("weighted") or "weight_column" in options
    # NetworkX takes 1 and 1.0 for one node, and an edge may name it by either.
    nodes = {node: node for node in graph}
    sources, targets, weights = [], [], []
    for u, v, data in graph.edges(data=True):
        if weighted and attribute not in data:
            raise InvalidArgumentError(
                f"the edge from {u!r} to {v!r} has no {attribute!r}, but {list(data)}; "
                "give every edge one, or name another with weight_column"
            )
        sources.append(nodes[u])
        targets.append(nodes[v])
        weights.append(data.get(attribute))
    return Rows(
        column_of(nodes),
        column_of(sources),
        column_of(targets),
        column_of(weights) if weighted else None,
        options.get("directed", graph.is_directed()),
        multigraph=graph.is_multigraph() and "repeats" not in options,
        declares_vertices=True,
        keys=column_of(edge[2] for edge in graph.edges) if graph.is_multigraph() else None,
        given=lambda: KeptFrame(frame_of_networkx(graph)),
    )
