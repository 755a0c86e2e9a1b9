"""Results that go back onto the caller's own rows."""

import dataclasses
from collections.abc import Hashable, Iterable
from typing import Any, TypeGuard

import pandas as pd

from edgewise._errors import InvalidArgumentError
from edgewise._lines import geometry_of
from edgewise._options import KeepColumns


def listed(wanted: KeepColumns) -> list[Hashable] | None:
    """None stands for all."""
    if wanted is True or (isinstance(wanted, str) and wanted == "all"):
        return None
    return [wanted] if isinstance(wanted, str) or not isinstance(wanted, Iterable) else list(wanted)


def names_for_engine(wanted: KeepColumns) -> list[str]:
    labels = listed(wanted)
    return ["all"] if labels is None else list(map(str, labels))


def is_asked(wanted: KeepColumns | None) -> TypeGuard[KeepColumns]:
    return wanted is not None and wanted is not False


@dataclasses.dataclass(frozen=True)
class KeptFrame:
    """It never leaves Python, so its index, types and geometry stay as they are."""

    frame: pd.DataFrame

    def only(self, wanted: KeepColumns) -> "KeptFrame":
        labels = listed(wanted)
        if labels is None:
            return KeptFrame(self.frame.copy(deep=False))
        known = [*self.frame.columns, *self.frame.index.names]
        for label in labels:
            if label not in known:
                raise InvalidArgumentError(f"there is no column {label!r} to keep among {known}")
        labels = [*labels, geometry_of(self.frame)]
        return KeptFrame(self.frame[[one for one in dict.fromkeys(labels) if one in self.frame]])

    def joined_with(self, scores: pd.DataFrame) -> pd.DataFrame:
        """The first column of `scores` has the numbers of the rows."""
        if "vertex" in scores:
            raise InvalidArgumentError("the scores are of vertices, and the frame's rows are edges")
        frame = self.frame.iloc[scores.iloc[:, 0].to_numpy()].copy()
        for name, column in list(scores.items())[1:]:
            free, number = name, 1
            while free in frame:
                free = f"{name}_{(number := number + 1)}"
            frame[free] = column.array
        return frame


def ends_in(graph: Any) -> list[str]:
    """The columns that name an edge of a NetworkX graph."""
    return ["source", "target", "key"][: 3 if graph.is_multigraph() else 2]


def frame_of_networkx(graph: Any) -> pd.DataFrame:
    ends = ends_in(graph)
    edges = list(graph.edges(data=True, **({"keys": True} if graph.is_multigraph() else {})))
    columns = {
        name: pd.Series([edge[i] for edge in edges], dtype=object) for i, name in enumerate(ends)
    }
    attributes = pd.DataFrame([edge[-1] for edge in edges], index=range(len(edges)))
    attributes = attributes.rename(columns={name: f"{name}_2" for name in ends})
    return pd.concat([pd.DataFrame(columns), attributes], axis=1)


def set_attributes(graph: Any, result: pd.DataFrame, *, of_edges: bool) -> None:
    import networkx as nx

    ids = ends_in(graph) if of_edges else ["vertex"]
    columns = [result[name].tolist() for name in ids]
    keys = list(zip(*columns, strict=True)) if of_edges else columns[0]
    put = nx.set_edge_attributes if of_edges else nx.set_node_attributes
    for name, column in result.drop(columns=ids).items():
        put(graph, dict(zip(keys, column.tolist(), strict=True)), name)
