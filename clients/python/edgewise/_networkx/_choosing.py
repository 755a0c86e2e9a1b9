"""Which calls the backend takes where NetworkX picks it, and the caller has not.

It takes those that it answers sooner than NetworkX, and the same but for rounding.
"""

import inspect
import numbers
import operator
from collections.abc import Mapping
from typing import Any

import networkx as nx

from edgewise._networkx._serving import SERVED, convert_to_nx

_BY_SEARCHES = {
    "average_shortest_path_length",
    "betweenness_centrality",
    "betweenness_centrality_subset",
    "closeness_centrality",
    "edge_betweenness_centrality",
    "global_efficiency",
    "harmonic_centrality",
    "wiener_index",
}
_BY_TRIANGLES = {"average_clustering", "clustering", "transitivity"}

# With less to do, NetworkX has finished before the engine has been imported.
_FEWEST_SOURCES_TIMES_EDGES = 1_000_000
_FEWEST_EDGES_FOR_TRIANGLES = 100_000
# Reading the graph costs as much as several of NetworkX's searches.
_FEWEST_SOURCES = 10


def should_run(name: str, args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> bool | str:
    if name == "leiden_communities" and "networkx" not in nx.community.leiden_communities.backends:
        return True  # NetworkX 3.6 has none of its own.
    if name not in _BY_SEARCHES and name not in _BY_TRIANGLES:
        return "NetworkX is about as quick, or may give another of the right answers"
    signature = inspect.signature(SERVED[name])
    keywords = {key: value for key, value in kwargs.items() if key in signature.parameters}
    given = signature.bind_partial(*args, **keywords).arguments
    if any(given.get(key) is not None for key in ("u", "nbunch", "nodes")):
        return "all nodes would be computed, for the few that are asked for"
    graph = convert_to_nx(given["G"])
    edges = graph.number_of_edges()
    if name in _BY_TRIANGLES:
        return bool(edges >= _FEWEST_EDGES_FOR_TRIANGLES) or "the graph is small"
    listed = given.get("sources")
    sources = (given.get("k") or len(graph)) if listed is None else operator.length_hint(listed)
    if sources < _FEWEST_SOURCES or sources * edges < _FEWEST_SOURCES_TIMES_EDGES:
        return "there is little to search"
    if "betweenness" in name and (weight := given.get("weight")) is not None:
        weights = (attributes.get(weight, 1) for *_, attributes in graph.edges(data=True))
        if not all(isinstance(one, numbers.Real) and one % 1 == 0 for one in weights):
            return "NetworkX rounds sums of fractions, and so finds other ties"
    return True
