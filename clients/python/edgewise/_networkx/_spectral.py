"""Centralities that are the limit of an iteration: PageRank, eigenvector, Katz and HITS."""

import numbers
from collections.abc import Hashable, Mapping
from typing import Any

import networkx as nx
import numpy as np

from edgewise._networkx._components import is_all_reachable
from edgewise._networkx._declining import Reason, decline_if
from edgewise._networkx._serving import Input, Scores, served
from edgewise._networkx._uploads import Array

_LOWEST_DEFAULT_MAX_ITER = 50


@served
def pagerank(
    G: Input,
    alpha: float = 0.85,
    personalization: Mapping[Any, float] | None = None,
    max_iter: int = 100,
    tol: float = 1e-6,
    nstart: object = None,
    weight: Hashable = "weight",
    dangling: Mapping[Any, float] | None = None,
) -> Scores:
    if len(G) == 0:
        return {}
    jumps = _shares(G, personalization)
    if not jumps.any():
        raise ZeroDivisionError("the personalization adds up to 0")
    if dangling is not None:
        decline_if(not np.allclose(_shares(G, dangling), jumps, 1e-12, 0), Reason.DANGLING)
    _check_iteration(nstart, max_iter)
    upload = G.upload(weight, parallel=True)
    listed = None if personalization is None else {i: jumps[i] for i in np.flatnonzero(jumps)}

    def ranks(**until: float) -> Array:
        return upload.values("pagerank", damping=alpha, personalization=listed, **until)

    tolerance = len(G) * tol
    # The first iteration changes the ranks by at most 2, and each other by alpha times the last.
    if not 2 * min(abs(alpha), 1) ** (max_iter - 1) < tolerance:
        change = ranks(iterations=max_iter) - ranks(iterations=max_iter - 1)
        if not np.abs(change).sum() < tolerance:
            raise nx.PowerIterationFailedConvergence(max_iter)
    return G.by_node(ranks(tolerance=tolerance))


@served
def eigenvector_centrality(
    G: Input, max_iter: int = 100, tol: float = 1e-6, nstart: object = None, weight: Hashable = None
) -> Scores:
    if len(G) == 0:
        raise nx.NetworkXPointlessConcept("the null graph has no eigenvector")
    _check_iteration(nstart, max_iter)
    upload = G.upload(weight or None, parallel=True)
    return G.by_node(upload.values("eigenvector", **_limits(max_iter, tol)))


@served
def eigenvector_centrality_numpy(
    G: Input, weight: Hashable = None, max_iter: int = 50, tol: float = 0
) -> Scores:
    if not is_all_reachable(G):
        raise nx.AmbiguousSolution("this does not give consistent results for disconnected graphs")
    return eigenvector_centrality(G, max_iter, tol, None, weight)


@served
def katz_centrality(
    G: Input,
    alpha: float = 0.1,
    beta: object = 1.0,
    max_iter: int = 1000,
    tol: float = 1e-6,
    nstart: object = None,
    normalized: bool = True,
    weight: Hashable = None,
) -> Scores:
    if len(G) == 0:
        return {}
    decline_if(not isinstance(beta, numbers.Real), Reason.BETA)
    decline_if(not isinstance(alpha, numbers.Real), Reason.REFUSED)
    _check_iteration(nstart, max_iter)
    scores = G.upload(weight).values(
        "katz", alpha=alpha, beta=beta, unnormalized=not normalized, **_limits(max_iter, tol)
    )
    return G.by_node(scores)


@served
def katz_centrality_numpy(
    G: Input,
    alpha: float = 0.1,
    beta: object = 1.0,
    normalized: bool = True,
    weight: Hashable = None,
) -> Scores:
    return katz_centrality(G, alpha, beta, normalized=normalized, weight=weight)


@served
def hits(
    G: Input,
    max_iter: int = 100,
    tol: float = 1e-8,
    nstart: object = None,
    normalized: bool = True,
    method: str = "svd",
) -> tuple[Scores, Scores]:
    decline_if(method not in ("power_iteration", "svd"), Reason.UNKNOWN)  # Both reach the same.
    if len(G) == 0:
        return {}, {}
    decline_if(not normalized, Reason.UNSCALED)
    _check_iteration(nstart, max_iter)
    scores = G.upload("weight", parallel=True).run("hits", None, **_limits(max_iter, tol))
    return G.by_node(scores["hub"].to_numpy()), G.by_node(scores["authority"].to_numpy())


def _shares(G: Input, weights: Mapping[Any, float] | None) -> Array:
    """They add up to 1, unless the weights add up to 0. Then all are 0."""
    values = np.array([1 if weights is None else weights.get(node, 0) for node in G.nodes], float)
    return values / values.sum() if values.sum() else np.zeros(len(G))


def _check_iteration(nstart: object, max_iter: int) -> None:
    decline_if(nstart is not None, Reason.START)
    if max_iter < 1:
        raise nx.PowerIterationFailedConvergence(max_iter)


def _limits(max_iter: int, tol: float) -> dict[str, float]:
    """The engine asks for more digits than NetworkX does by default, and so allows more steps."""
    steps = max_iter if max_iter < _LOWEST_DEFAULT_MAX_ITER else max(max_iter, 10_000)
    return {"max_iterations": steps, "tolerance": min(tol or 1, 1e-10)}
