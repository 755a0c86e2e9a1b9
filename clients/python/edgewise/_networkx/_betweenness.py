"""Betweenness of nodes and of edges: among all pairs, a sample of them, or listed ones."""

import functools
import math
import random
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from typing import Any

import networkx as nx
import numpy as np

from edgewise._networkx._declining import Reason, decline_if, undrawn_if_declined
from edgewise._networkx._search import Search
from edgewise._networkx._serving import Input, Scores, served
from edgewise._networkx._uploads import Array, Upload


@served
def betweenness_centrality(
    G: Input,
    k: int | None = None,
    normalized: bool = True,
    weight: Hashable = None,
    endpoints: bool = False,
    seed: random.Random | None = None,
) -> Scores:
    upload = _upload(G, weight)
    with undrawn_if_declined(seed):
        sources = None if k == len(G) else _draw(G, k, seed)
        sums = upload.values("betweenness", sources=sources, endpoints=bool(endpoints))
    # Without endpoints, no path from or to a node counts for it.
    others = 0 if endpoints else 1
    drawn = set(sources or range(len(G)))
    scales = [
        _scale(G, len(G) - others, len(drawn) - others * (number in drawn), normalized)
        for number in range(len(G))
    ]
    return G.by_node(sums * scales)


@served
def edge_betweenness_centrality(
    G: Input,
    k: int | None = None,
    normalized: bool = True,
    weight: Hashable = None,
    seed: random.Random | None = None,
) -> Scores:
    upload = _upload(G, weight)
    with undrawn_if_declined(seed):
        sources = _draw(G, k, seed)
        sums = upload.values("edge-betweenness", sources=sources)
    return _by_edge(G, sums * _scale(G, len(G), len(sources or G), normalized), weight)


@served
def betweenness_centrality_subset(
    G: Input,
    sources: Iterable[Any],
    targets: Iterable[Any],
    normalized: bool = False,
    weight: Hashable = None,
) -> Scores:
    decline_if(isinstance(targets, Iterator), Reason.ITERATOR)
    upload = _upload(G, weight)
    sums = upload.values("betweenness", vertex_weights=_demand(*_ends(G, sources, targets)))
    return G.by_node(sums * _scale(G, len(G) - 1, len(G) - 1, normalized))


@served
def edge_betweenness_centrality_subset(
    G: Input,
    sources: Iterable[Any],
    targets: Iterable[Any],
    normalized: bool = False,
    weight: Hashable = None,
) -> Scores:
    decline_if(isinstance(sources, Iterator) or isinstance(targets, Iterator), Reason.ITERATOR)
    upload = _upload(G, weight)
    origins, destinations = _ends(G, sources, targets)
    if len(destinations) == len(G) or not origins:
        sums = upload.values("edge-betweenness", vertex_weights=_demand(origins, destinations))
    else:
        search = Search(G, weight)
        flows = (_flows_if_even(upload, search, one, destinations) for one in origins.elements())
        sums = functools.reduce(np.add, flows)
    return _by_edge(G, sums * _scale(G, len(G), len(G), normalized), weight)


def _upload(G: Input, weight: Hashable) -> Upload:
    upload = G.upload(weight)
    decline_if(upload.weights is not None and np.any(upload.weights == 0), Reason.ZERO_LENGTH)
    return upload


def _draw(G: Input, k: int | None, seed: random.Random | None) -> list[int] | None:
    """The positions of the nodes that NetworkX would draw with this seed."""
    decline_if(k == 0, Reason.NO_SAMPLE)
    return None if k is None else nx.utils.create_py_random_state(seed).sample(range(len(G)), k)


def _ends(
    G: Input, sources: Iterable[Any], targets: Iterable[Any]
) -> tuple[Counter[int], set[int]]:
    """A source counts as often as it is listed, and a target once."""
    destinations = {G.position[node] for node in targets if node in G.graph}
    return Counter(G.position[node] for node in sources), destinations


def _demand(origins: Counter[int], destinations: set[int]) -> list[tuple[int, int, int]]:
    return [(end, origins[end], int(end in destinations)) for end in destinations.union(origins)]


def _flows_if_even(upload: Upload, search: Search, source: int, destinations: set[int]) -> Array:
    """The scores of the edges from one source, where they are NetworkX's.

    At a node that is no target, NetworkX gives each edge that leads there an equal share, and not
    one by its number of paths. The two agree if the engine's shares there are equal too.
    """
    table = upload.run("edge-betweenness", vertex_weights=_demand(Counter([source]), destinations))
    distances = search.distances(source)
    used = table[table["edge_betweenness"] > 0]
    tails, heads = used["source"].to_numpy(), used["target"].to_numpy()
    arrivals = used["edge_betweenness"].groupby(
        np.where(distances[tails] < distances[heads], heads, tails)
    )
    is_uneven = arrivals.min() < arrivals.max() * (1 - 1e-9)
    decline_if(not destinations.issuperset(is_uneven.index[is_uneven]), Reason.UNEVEN_TIES)
    return table["edge_betweenness"].to_numpy()


def _scale(G: Input, ends: int, sources: int, normalized: bool) -> float:
    """From the plain sum over so many of `ends` possible sources, to NetworkX's score."""
    both_ways = 1 if G.is_directed else 2
    if ends < 2:
        return both_ways
    if sources == 0:
        return math.nan
    return both_ways / (sources * (ends - 1)) if normalized else ends / sources


def _by_edge(G: Input, values: Array, weight: Hashable) -> Scores:
    """Rows come in the order of the edges, and parallel ones have merged into the first."""
    scores = dict(zip(dict.fromkeys(G.graph.edges()), values.tolist(), strict=True))
    return _share_among_keys(G.graph, scores, weight) if G.graph.is_multigraph() else scores


def _share_among_keys(graph: Any, scores: Scores, weight: Hashable) -> Scores:
    """To NetworkX, parallel edges are one path, and the lightest of them share its score."""
    shares = dict.fromkeys(graph.edges(keys=True), 0.0)
    for (u, v), score in scores.items():
        lengths = {key: 1 if weight is None else d.get(weight, 1) for key, d in graph[u][v].items()}
        least = min(lengths.values())
        lightest = [key for key, length in lengths.items() if length == least]
        shares |= {(u, v, key): score / len(lightest) for key in lightest}
    return shares
