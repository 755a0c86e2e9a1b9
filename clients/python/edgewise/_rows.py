"""Edges as columns, which all inputs come to. The graph's rules are left to the engine."""

import contextlib
import dataclasses
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from edgewise._kept import Kept, KeptFrame


@dataclasses.dataclass
class Rows:
    vertices: "pd.Series[Any]"
    sources: "pd.Series[Any]"
    targets: "pd.Series[Any]"
    weights: "pd.Series[Any] | None"
    directed: bool | None  # None leaves it to the directions, if there are any.
    directions: "pd.Series[Any] | None" = None
    multigraph: bool = False
    declares_vertices: bool = False  # Then ids that look alike are surely two.
    keys: "pd.Series[Any] | None" = None  # They tell parallel edges apart.
    given: Callable[[], Kept] | None = None  # The caller's own rows, if they had more.
    id_field: pa.Field | None = None  # If the ends came from Arrow.

    def own(self) -> Kept:
        if self.given:
            return self.given()
        columns = {"source": self.sources, "target": self.targets, "weight": self.weights}
        arrays = {name: one.array for name, one in columns.items() if one is not None}
        return KeptFrame(pd.DataFrame(arrays))


def column_of(values: Iterable[Any]) -> "pd.Series[Any]":
    """Keeps each as it is, where pandas would make 1.0 of a 1 that stands beside 2.5."""
    items = list(values)
    kinds = set(map(type, items))
    if kinds == {int}:
        with contextlib.suppress(OverflowError):
            return pd.Series(np.array(items, np.int64), copy=False)
    column = pd.Series(items, dtype=object)
    if len(kinds) != 1:
        return column
    # A float32 that is widened prints as another decimal.
    kind = kinds.pop()
    return column.astype(kind) if issubclass(kind, np.floating) else column.infer_objects()
