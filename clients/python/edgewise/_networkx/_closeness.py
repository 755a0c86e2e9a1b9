"""Sums over the distances between all pairs, which the engine takes from many sources at once."""

import math
from collections.abc import Hashable
from typing import Any

import networkx as nx
import numpy as np

from edgewise._networkx._components import is_all_reachable
from edgewise._networkx._declining import Reason, decline_if
from edgewise._networkx._search import has_whole_lengths
from edgewise._networkx._serving import Input, Scores, served

_METHODS = ("unweighted", "dijkstra", "bellman-ford", "floyd-warshall", "floyd-warshall-numpy")


@served
def closeness_centrality(
    G: Input,
    u: Hashable = None,
    distance: Hashable = None,
    wf_improved: bool = True,
    sp: object = None,
) -> Scores | float:
    decline_if(sp is not None, Reason.WORKED_OUT)
    position = None if u is None else G.position_of(u)
    scores = G.upload(distance).values("closeness")
    if not wf_improved:
        reached_by = G.upload(None, "backward").values("reach")
        scores = scores * (len(G) - 1) / np.maximum(reached_by, 1)
    return G.by_node(scores) if position is None else float(scores[position])


@served
def harmonic_centrality(
    G: Input, nbunch: Any = None, distance: Hashable = None, sources: Any = None
) -> Scores:
    upload = G.upload(distance)
    origins = None if sources is None else {G.position[s]: 1 for s in G.graph.nbunch_iter(sources)}
    scores = G.by_node(upload.values("harmonic", vertex_weights=origins))
    return {node: scores[node] or 0 for node in G.graph.nbunch_iter(nbunch)}


@served
def global_efficiency(G: Input) -> float:
    if len(G) < 2:
        return 0
    return math.fsum(G.upload().values("harmonic")) / (len(G) * (len(G) - 1))


@served
def average_shortest_path_length(
    G: Input, weight: Hashable = None, method: str | None = None
) -> float:
    if method is not None and method not in _METHODS:
        raise ValueError(f"method not supported: {method}")
    if len(G) == 1:
        return 0
    if not is_all_reachable(G):
        raise nx.NetworkXError(f"Graph is not {'strongly ' * G.is_directed}connected.")
    return _total_distance(G, None if method == "unweighted" else weight) / (len(G) * (len(G) - 1))


@served
def wiener_index(G: Input, weight: Hashable = None) -> float:
    if not is_all_reachable(G):
        return math.inf
    total = _total_distance(G, weight)
    return total if G.is_directed else total / 2


def _total_distance(G: Input, weight: Hashable) -> float:
    """Where all reach all, closeness is n - 1 over a node's total, or 0 if that is."""
    upload = G.upload(weight)
    is_whole = has_whole_lengths(upload, terms=len(G))
    closeness = upload.values("closeness")
    totals = ((len(G) - 1) / closeness[closeness > 0]).tolist()
    return sum(map(round, totals)) if is_whole else math.fsum(totals)
