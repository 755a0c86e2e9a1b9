"""Weak and strong components, their counts, and the tests that follow from those."""

import graphlib
from collections.abc import Iterator
from typing import Any

import networkx as nx
import numpy as np

from edgewise._networkx._serving import Input, served
from edgewise._networkx._uploads import Array


def groups(labels: Array) -> list[Array]:
    """The positions that have each label, by rising label."""
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1) if len(labels) else []


def sets_of(G: Input, labels: Array) -> Iterator[set[Any]]:
    return (set(G.nodes_at(group)) for group in groups(labels))


def is_all_reachable(G: Input) -> bool:
    return is_strongly_connected(G) if G.is_directed else is_connected(G)


@served
def connected_components(G: Input) -> Iterator[set[Any]]:
    return sets_of(G, _weak(G))


@served
def number_connected_components(G: Input) -> int:
    return _count(_weak(G))


@served
def is_connected(G: Input) -> bool:
    _require_nodes(G)
    return _count(_weak(G)) == 1


@served
def node_connected_component(G: Input, n: Any) -> set[Any]:
    position, labels = G.position[n], _weak(G)
    return set(G.nodes_at(np.flatnonzero(labels == labels[position])))


@served
def weakly_connected_components(G: Input) -> Iterator[set[Any]]:
    return connected_components(G)


@served
def number_weakly_connected_components(G: Input) -> int:
    return number_connected_components(G)


@served
def is_weakly_connected(G: Input) -> bool:
    return is_connected(G)


@served
def strongly_connected_components(G: Input) -> Iterator[set[Any]]:
    """Each comes after all that it leads to. NetworkX's `condensation` counts on that."""
    labels = _strong(G)
    order = graphlib.TopologicalSorter[int](dict.fromkeys(range(_count(labels)), ()))
    tails, heads = labels[G.ends].T
    for tail, head in zip(
        tails[tails != heads].tolist(), heads[tails != heads].tolist(), strict=True
    ):
        order.add(tail, head)
    return sets_of(G, np.argsort(list(order.static_order()))[labels])


@served
def number_strongly_connected_components(G: Input) -> int:
    return _count(_strong(G))


@served
def is_strongly_connected(G: Input) -> bool:
    _require_nodes(G)
    return _count(_strong(G)) == 1


@served
def is_directed_acyclic_graph(G: Input) -> bool:
    return G.is_directed and len(G.loops()) == 0 and _count(_strong(G)) == len(G)


@served
def is_forest(G: Input) -> bool:
    _require_nodes(G, "G has no nodes.")
    return len(G.ends) == len(G) - _count(_weak(G))


@served
def is_tree(G: Input) -> bool:
    return is_forest(G) and len(G.ends) == len(G) - 1


def _weak(G: Input) -> Array:
    return G.upload().values("components")


def _strong(G: Input) -> Array:
    return G.upload().values("strong-components")


def _count(labels: Array) -> int:
    return int(labels.max(initial=-1)) + 1


def _require_nodes(
    G: Input, message: str = "Connectivity is undefined for the null graph."
) -> None:
    if len(G) == 0:
        raise nx.NetworkXPointlessConcept(message)
