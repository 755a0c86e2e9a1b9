"""The attributes of a NetworkX graph as columns, and scores as attributes."""

from typing import Any

import pandas as pd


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
