"""What can be reached from a node, and in how many steps."""

from collections.abc import Hashable, Iterator
from typing import Any

import networkx as nx
import numpy as np

from edgewise._networkx._components import groups
from edgewise._networkx._declining import Reason, decline_if
from edgewise._networkx._search import Search
from edgewise._networkx._serving import Input, served
from edgewise._networkx._uploads import Direction


@served
def has_path(G: Input, source: Any, target: Any) -> bool:
    decline_if(source is None or target is None, Reason.UNDEFINED)
    start, end = G.position_of(source), G.position_of(target, "Target")
    return bool(np.isfinite(Search(G).distances(start)[end]))


@served
def descendants(G: Input, source: Any) -> set[Any]:
    return _others_reached(G, source, "forward")


@served
def ancestors(G: Input, source: Any) -> set[Any]:
    return _others_reached(G, source, "backward")


@served
def descendants_at_distance(G: Input, source: Any, distance: int) -> set[Any]:
    depths = Search(G, cutoff=distance).distances(_start(G, source))
    return set(G.nodes_at(np.flatnonzero(np.isfinite(depths) & (depths == distance))))


@served
def bfs_layers(G: Input, sources: Any) -> Iterator[list[Any]]:
    search = Search(G)

    def layers() -> Iterator[list[Any]]:
        listed = [sources] if sources in G.graph else set(sources)
        depths = search.distances(*(_start(G, node) for node in listed))
        reached = np.flatnonzero(np.isfinite(depths))
        for layer in groups(depths[reached].astype(np.int64)):
            yield G.nodes_at(reached[layer])

    return layers()


@served
def ego_graph(
    G: Input,
    n: Any,
    radius: float | None = 1,
    center: bool = True,
    undirected: bool = False,
    distance: Hashable = None,
) -> Any:
    direction: Direction = "both" if undirected else "forward"
    if distance is None:
        search = Search.by_levels(G, direction, radius)
    else:
        # Of two opposite edges, NetworkX keeps the length of the one that it meets last.
        decline_if(undirected and G.is_directed, Reason.DIRECTED)
        search = Search(G, distance, direction, radius)
    near = search.lengths(G.position_of(n))
    if not center:
        del near[n]
    return G.graph.subgraph(near).copy()


def _start(G: Input, node: Any) -> int:
    """NetworkX's traversals have another error for an unknown node than its shortest paths."""
    if node not in G.graph:
        raise nx.NetworkXError(f"The node {node} is not in the graph.")
    return G.position[node]


def _others_reached(G: Input, source: Any, direction: Direction) -> set[Any]:
    depths = Search(G, None, direction).distances(_start(G, source))
    return set(G.nodes_at(np.flatnonzero(np.isfinite(depths) & (depths > 0))))
