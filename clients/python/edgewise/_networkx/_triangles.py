"""What neighbours have in common: triangles, clustering and Jaccard's coefficient."""

import itertools
from collections.abc import Hashable, Iterable, Iterator
from typing import Any

import networkx as nx
import numpy as np

from edgewise._networkx._declining import Reason, decline_if
from edgewise._networkx._degrees import degrees
from edgewise._networkx._serving import Input, served
from edgewise._networkx._uploads import Array

# No edge has this attribute, so each weighs 1.
_ONES = object()
_PAIRS_IN_A_JOB = 1 << 16


@served
def triangles(G: Input, nodes: Any = None) -> Any:
    if nodes is not None:
        _require_simple(G)
    return _of_nodes(G, G.upload().values("triangles"), nodes)


@served
def clustering(G: Input, nodes: Any = None, weight: Hashable = None) -> Any:
    _require_simple(G)
    if weight is None and G.is_directed:
        weight = _ONES  # Only with weights does the engine count directed triangles as NetworkX.
    return _of_nodes(G, G.upload(weight).values("clustering"), nodes)


@served
def average_clustering(
    G: Input, nodes: Any = None, weight: Hashable = None, count_zeros: bool = True
) -> float:
    scores: list[float] = [s for s in clustering(G, nodes, weight).values() if s or count_zeros]
    return sum(scores) / len(scores)


@served
def transitivity(G: Input) -> float:
    _require_simple(G)
    decline_if(G.is_directed, Reason.DIRECTED)
    corners = int(G.upload().values("triangles").sum())
    neighbours = degrees(G) - 2 * np.bincount(G.loops(), minlength=len(G))
    return corners and 2 * corners / int(neighbours @ (neighbours - 1))


@served
def jaccard_coefficient(
    G: Input, ebunch: Iterable[Any] | None = None
) -> Iterator[tuple[Any, Any, float]]:
    decline_if(isinstance(ebunch, Iterator), Reason.ITERATOR)
    for u, v in () if ebunch is None else ebunch:
        G.position_of(u, "Node")
        G.position_of(v, "Node")
    upload = G.upload()

    def scored(pairs: Iterator[Any]) -> Iterator[tuple[Any, Any, float]]:
        while part := list(itertools.islice(pairs, _PAIRS_IN_A_JOB)):
            scores = upload.values(
                "jaccard", pairs=[(G.position[u], G.position[v]) for u, v in part]
            )
            yield from ((u, v, score) for (u, v), score in zip(part, scores.tolist(), strict=True))

    return scored(iter(nx.non_edges(G.graph) if ebunch is None else ebunch))


def _require_simple(G: Input) -> None:
    if G.graph.is_multigraph():
        raise nx.NetworkXNotImplemented("not implemented for multigraph type")


def _of_nodes(G: Input, values: Array, nodes: Any) -> Any:
    """The value of one node, or a dict for several or all. NetworkX's 0 is an int."""
    by_node = G.by_node(values)
    chosen = {node: by_node[node] or 0 for node in G.graph.nbunch_iter(nodes)}
    return chosen[nodes] if nodes in G.graph else chosen
