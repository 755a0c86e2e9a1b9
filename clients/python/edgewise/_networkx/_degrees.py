"""Degrees, and the cores that are left when nodes of low degree are peeled off."""

from collections.abc import Iterator
from typing import Any

import networkx as nx
import numpy as np

from edgewise._networkx._declining import Reason, decline_if
from edgewise._networkx._serving import Input, Scores, served
from edgewise._networkx._uploads import Array


def degrees(G: Input, column: str = "degree") -> Array:
    return G.upload(parallel=True).run("degree")[column].to_numpy(np.int64)


@served
def degree_centrality(G: Input) -> Scores:
    return _centrality(G, "degree")


@served
def in_degree_centrality(G: Input) -> Scores:
    return _centrality(G, "in_degree")


@served
def out_degree_centrality(G: Input) -> Scores:
    return _centrality(G, "out_degree")


@served
def isolates(G: Input) -> Iterator[Any]:
    return (node for node in G.nodes_at(np.flatnonzero(degrees(G) == 0)))


@served
def number_of_isolates(G: Input) -> int:
    return int(np.count_nonzero(degrees(G) == 0))


@served
def is_isolate(G: Input, n: Any) -> bool:
    decline_if(n not in G.graph, Reason.UNDEFINED)
    return bool(degrees(G)[G.position[n]] == 0)


@served
def core_number(G: Input) -> dict[Any, int]:
    return G.by_node(_cores(G))


@served
def k_core(G: Input, k: int | None = None, core_number: object = None) -> Any:
    cores = _cores(G, core_number)
    return _copy_of(G, cores >= (cores.max() if k is None else k))


@served
def k_shell(G: Input, k: int | None = None, core_number: object = None) -> Any:
    cores = _cores(G, core_number)
    return _copy_of(G, cores == (cores.max() if k is None else k))


@served
def k_crust(G: Input, k: int | None = None, core_number: object = None) -> Any:
    cores = _cores(G, core_number)
    return _copy_of(G, cores <= (cores.max() - 1 if k is None else k))


@served
def k_corona(G: Input, k: int | None, core_number: object = None) -> Any:
    cores = _cores(G, core_number)
    k = cores.max() if k is None else k
    tails, heads = (G.ends if G.is_directed else np.concatenate([G.ends, G.ends[:, ::-1]])).T
    successors_in_core = np.bincount(tails[cores[heads] >= k], minlength=len(G))
    return _copy_of(G, (cores == k) & (successors_in_core == k))


def _centrality(G: Input, column: str) -> Scores:
    if len(G) < 2:
        return dict.fromkeys(G.nodes, 1)
    return G.by_node(degrees(G, column) * (1 / (len(G) - 1)))


def _cores(G: Input, given: object = None) -> Array:
    decline_if(given is not None, Reason.WORKED_OUT)
    if len(G.loops()) > 0:
        raise nx.NetworkXNotImplemented(
            "Input graph has self loops, and NetworkX defines no cores for those."
        )
    return G.upload().values("core-number")


def _copy_of(G: Input, is_chosen: Array) -> Any:
    return G.graph.subgraph(G.nodes_at(np.flatnonzero(is_chosen))).copy()
