"""Which calls the backend takes where NetworkX picks it, and the caller has not.

It takes those that it answers sooner than NetworkX, and the same but for rounding.
"""

import inspect
import numbers
import operator
from collections.abc import Mapping
from typing import Any

from edgewise._networkx._serving import SERVED, convert_to_nx

# With fewer edges, NetworkX has finished before the engine has been imported.
_FEWEST_EDGES = {
    "average_clustering": 100_000,
    "average_shortest_path_length": 1000,
    "betweenness_centrality": 1000,
    "betweenness_centrality_subset": 1000,
    "closeness_centrality": 1000,
    "clustering": 100_000,
    "edge_betweenness_centrality": 1000,
    "global_efficiency": 1000,
    "harmonic_centrality": 1000,
    "leiden_communities": 0,
    "transitivity": 100_000,
    "wiener_index": 1000,
}
# From some of the nodes, it is their number times the edges that counts.
_FEWEST_STEPS = 500_000


def should_run(name: str, args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> bool | str:
    if name not in _FEWEST_EDGES:
        return "NetworkX is as quick, or may give another of the right answers"
    keywords = {key: value for key, value in kwargs.items() if key != "client"}
    given = inspect.signature(SERVED[name]).bind_partial(*args, **keywords).arguments
    graph = convert_to_nx(given["G"])
    edges = graph.number_of_edges()
    if edges < _FEWEST_EDGES[name]:
        return "the graph is small"
    if any(given.get(key) is not None for key in ("u", "nbunch", "nodes")):
        return "all nodes would be computed, for the few that are asked for"
    sources = given.get("sources")
    searches = given.get("k") if sources is None else operator.length_hint(sources)
    if searches is not None and searches * edges < _FEWEST_STEPS:
        return "there are few sources"
    if "betweenness" in name and (weight := given.get("weight")) is not None:
        weights = (attributes.get(weight, 1) for *_, attributes in graph.edges(data=True))
        if not all(isinstance(one, numbers.Real) and one % 1 == 0 for one in weights):
            return "NetworkX rounds sums of fractions, and so finds other ties"
    return True
