"""The lengths of shortest paths. No weight is negative, so Bellman-Ford's are Dijkstra's."""

import math
from collections.abc import Collection, Hashable, Iterator
from typing import Any

import networkx as nx

from edgewise._networkx._declining import Reason, decline_if
from edgewise._networkx._search import Lengths, Search
from edgewise._networkx._serving import Input, served

AllLengths = Iterator[tuple[Any, Lengths]]


@served
def shortest_path_length(
    G: Input,
    source: Any = None,
    target: Any = None,
    weight: Hashable = None,
    method: str = "dijkstra",
) -> AllLengths | Lengths | float:
    if method not in ("dijkstra", "bellman-ford"):
        raise ValueError(f"method not supported: {method}")
    if source is None and target is None:
        return Search(G, weight).from_each()
    if source is None:
        return Search(G, weight, "backward").lengths(G.position_of(target, "Target"))
    if target is None:
        return Search(G, weight).lengths(G.position_of(source))
    if weight is None:
        G.position_of(target, "Target")  # With weights, NetworkX says that there is no path.
    return dijkstra_path_length(G, source, target, weight)


@served
def single_source_shortest_path_length(
    G: Input, source: Any, cutoff: float | None = None
) -> Lengths:
    return Search.by_levels(G, "forward", cutoff).lengths(G.position_of(source))


@served
def single_target_shortest_path_length(
    G: Input, target: Any, cutoff: float | None = None
) -> Lengths:
    return Search.by_levels(G, "backward", cutoff).lengths(G.position_of(target, "Target"))


@served
def all_pairs_shortest_path_length(G: Input, cutoff: float | None = None) -> AllLengths:
    return Search.by_levels(G, "forward", cutoff).from_each()


@served
def dijkstra_path_length(G: Input, source: Any, target: Any, weight: Hashable = "weight") -> float:
    start = G.position_of(source)
    if source == target:
        return 0
    search = Search(G, weight)
    distance = search.distances(start)[G.position[target]] if target in G.graph else math.inf
    if distance == math.inf:
        raise nx.NetworkXNoPath(f"No path leads from {source} to {target}.")
    return search.typed(distance)


@served
def single_source_dijkstra_path_length(
    G: Input, source: Any, cutoff: float | None = None, weight: Hashable = "weight"
) -> Lengths:
    return multi_source_dijkstra_path_length(G, [source], cutoff, weight)


@served
def multi_source_dijkstra_path_length(
    G: Input, sources: Collection[Any], cutoff: float | None = None, weight: Hashable = "weight"
) -> Lengths:
    decline_if(isinstance(sources, Iterator), Reason.ITERATOR)
    if not sources:
        raise ValueError("there must be a source")
    starts = [G.position_of(source) for source in sources]
    return Search(G, weight, cutoff=cutoff).lengths(*starts)


@served
def all_pairs_dijkstra_path_length(
    G: Input, cutoff: float | None = None, weight: Hashable = "weight"
) -> AllLengths:
    return Search(G, weight, cutoff=cutoff).from_each()


@served
def bellman_ford_path_length(
    G: Input, source: Any, target: Any, weight: Hashable = "weight"
) -> float:
    return dijkstra_path_length(G, source, target, weight)


@served
def single_source_bellman_ford_path_length(
    G: Input, source: Any, weight: Hashable = "weight"
) -> Lengths:
    return single_source_dijkstra_path_length(G, source, None, weight)


@served
def all_pairs_bellman_ford_path_length(G: Input, weight: Hashable = "weight") -> AllLengths:
    return all_pairs_dijkstra_path_length(G, None, weight)
