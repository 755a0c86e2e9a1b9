"""How far the farthest node is, and the nodes for which that is least or most."""

import itertools
import math
from collections.abc import Hashable
from typing import Any

import networkx as nx
import numpy as np

from edgewise._networkx._declining import Reason, decline_if
from edgewise._networkx._search import Lengths, Search
from edgewise._networkx._serving import Input, served
from edgewise._networkx._uploads import Array

_MOST, _LEAST = 1, -1


@served
def eccentricity(
    G: Input, v: Any = None, sp: object = None, weight: Hashable = None
) -> Lengths | float:
    decline_if(sp is not None, Reason.WORKED_OUT)
    decline_if(len(G) == 0, Reason.UNDEFINED)
    search = Search(G, weight)
    found = {
        node: search.typed(_to_all(G, search, G.position[node]).max())
        for node in G.graph.nbunch_iter(v)
    }
    return found[v] if v in G.graph else found


@served
def diameter(G: Input, e: object = None, usebounds: bool = False, weight: Hashable = None) -> float:
    return _extreme(G, e, weight, _MOST, lists_nodes=False)[0]


@served
def radius(G: Input, e: object = None, usebounds: bool = False, weight: Hashable = None) -> float:
    return _extreme(G, e, weight, _LEAST, lists_nodes=False)[0]


@served
def periphery(
    G: Input, e: object = None, usebounds: bool = False, weight: Hashable = None
) -> list[Any]:
    return _extreme(G, e, weight, _MOST, lists_nodes=True)[1]


@served
def center(
    G: Input, e: object = None, usebounds: bool = False, weight: Hashable = None
) -> list[Any]:
    return _extreme(G, e, weight, _LEAST, lists_nodes=True)[1]


def _to_all(G: Input, search: Search, source: int) -> Array:
    distances = search.distances(source)
    if distances.max() == math.inf:
        kind = "strongly connected" if G.is_directed else "connected"
        raise nx.NetworkXError(f"Found infinite path length: the graph is not {kind}")
    return distances


def _extreme(
    G: Input, given: object, weight: Hashable, sign: int, *, lists_nodes: bool
) -> tuple[float, list[Any]]:
    """The highest eccentricity times `sign`, and nodes that have it: all, if they are to be listed.

    Where distances are symmetric and exact, one search bounds the eccentricities of all nodes
    (Takes and Kosters 2011), and few searches are needed. Else each node needs its own.
    """
    decline_if(given is not None, Reason.WORKED_OUT)
    decline_if(len(G) == 0, Reason.UNDEFINED)
    search = Search(G, weight)
    lower, upper = np.zeros(len(G)), np.full(len(G), math.inf)
    for turn in itertools.count():
        sure, possible = (lower, upper) if sign == _MOST else (-upper, -lower)
        unknown = np.flatnonzero(lower < upper)
        rivals = possible[unknown] >= sure.max() if lists_nodes else possible[unknown] > sure.max()
        if not rivals.any():
            break
        # Outlying nodes raise the lower bounds, and central ones lower the upper.
        source = int(unknown[upper[unknown].argmax() if turn % 2 else lower[unknown].argmin()])
        distances = _to_all(G, search, source)
        farthest = lower[source] = upper[source] = distances.max()
        if search.is_whole and not G.is_directed:
            lower = np.maximum.reduce([lower, distances, farthest - distances])
            upper = np.minimum(upper, farthest + distances)
    return search.typed(sign * sure.max()), G.nodes_at(np.flatnonzero(sure == sure.max()))
