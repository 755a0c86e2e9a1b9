"""An adjacency matrix as rows. It is undirected if it is symmetric, and 0 is no edge."""

from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

from edgewise._errors import InvalidArgumentError
from edgewise._options import GraphOptions, forbid
from edgewise._rows import Rows

Array = npt.NDArray[Any]


def rows_of_sparse(matrix: Any, options: GraphOptions) -> Rows:
    """`matrix` is a CSR array of our own."""
    forbid(options, "a sparse matrix", "format")
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InvalidArgumentError(f"an adjacency matrix is square, not of shape {matrix.shape}")
    matrix.sum_duplicates()
    if options.get("weighted") and "zero_edges" not in options and not matrix.data.all():
        entries = matrix.tocoo()
        first = np.argmin(entries.data != 0)
        raise InvalidArgumentError(
            f"the entry ({entries.row[first]}, {entries.col[first]}) is a stored 0.\n"
            "  If that is an edge of weight 0, pass zero_edges=True. "
            "If it is no edge, pass zero_edges=False."
        )
    if not options.get("zero_edges"):
        matrix.eliminate_zeros()
    entries = matrix.tocoo()
    labels = pd.Series(np.arange(matrix.shape[0], dtype=np.int64))
    return _of_entries(labels, entries.row, entries.col, entries.data, options)


def rows_of_dense(labels: "pd.Series[Any]", entries: pd.DataFrame, options: GraphOptions) -> Rows:
    """A value that is missing or infinite is no edge either."""
    values = entries.to_numpy()
    if values.dtype.kind not in "biuf":
        try:
            values = entries.astype(object).where(entries.notna(), np.nan).to_numpy(np.float64)
        except (TypeError, ValueError) as error:
            raise InvalidArgumentError(f"an adjacency matrix holds numbers: {error}") from None
    is_there = np.isfinite(values)
    rows, columns = np.nonzero(is_there & (values != 0))
    is_half = not (np.triu(is_there, 1).any() and np.tril(is_there, -1).any())
    if is_half and "directed" not in options and (rows != columns).any():
        raise InvalidArgumentError(
            "one half of this matrix is missing.\n  If it mirrors the other, pass directed=False. "
            "If the edges lead one way, pass directed=True."
        )
    return _of_entries(labels, rows, columns, values[rows, columns], options)


def _of_entries(
    labels: "pd.Series[Any]", rows: Array, columns: Array, values: Array, options: GraphOptions
) -> Rows:
    """The entries come row by row."""
    forbid(options, "a matrix", "source_column", "target_column", "weight_column", "vertices")
    if options.get("ids") == "loose":
        raise InvalidArgumentError("a matrix declares its vertices, so their ids are exact")
    by_column = np.argsort(columns, kind="stable")
    is_symmetric = all(
        np.array_equal(ours, mirrored[by_column])
        for ours, mirrored in ((rows, columns), (columns, rows), (values, values))
    )
    directed = options.get("directed", not is_symmetric)
    kept = rows <= columns if is_symmetric and not directed else slice(None)
    weights = values.astype(np.int64) if values.dtype == bool else values
    return Rows(
        labels,
        labels.iloc[rows[kept]],
        labels.iloc[columns[kept]],
        pd.Series(weights[kept]) if options.get("weighted") else None,
        directed,
        declares_vertices=True,
    )
