"""The NetworkX backend. NotImplementedError is how it declines, so that NetworkX can take over."""

import contextlib
import dataclasses
import functools
import math
import numbers
import random
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from decimal import Decimal
from typing import Any, ClassVar

import networkx as nx
import numpy as np
import pandas as pd

from edgewise._client import Client
from edgewise._errors import InvalidArgumentError
from edgewise._graph import Graph
from edgewise._one_call import CallOptions, graph_for_call

Scores = dict[Any, float]

# Below this, NetworkX has finished before the engine has been imported.
_FEWEST_EDGES_WORTH_IT = 1000


@dataclasses.dataclass(frozen=True)
class Wrapped:
    """The graph is read when it is uploaded, so there is nothing to convert, or to go stale."""

    __networkx_backend__: ClassVar[str] = "edgewise"
    graph: Any

    def is_directed(self) -> bool:
        return bool(self.graph.is_directed())

    def is_multigraph(self) -> bool:
        return bool(self.graph.is_multigraph())


def convert_from_nx(graph: Any, *_: object, **__: object) -> Wrapped:
    return Wrapped(graph)


def convert_to_nx(result: object, *, name: str | None = None) -> Any:
    return result.graph if isinstance(result, Wrapped) else result


def should_run(name: str, args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> bool | str:
    """Only asked where NetworkX picks the backend, which must not change a result unasked."""
    given = dict(zip(("G", "first", "second", "weight"), args, strict=False)) | dict(kwargs)
    graph = convert_to_nx(given["G"])
    if graph.number_of_edges() < _FEWEST_EDGES_WORTH_IT:
        return "the graph is small"
    if name == "pagerank":
        return "reading the graph takes most of the time"
    if "betweenness" not in name:
        asked = given.get("first", given.get("u", given.get("nbunch")))
        return asked is None or "all nodes would be computed, for the few that are asked for"
    weights = _weights_of(graph, given["weight"]) if isinstance(given.get("weight"), str) else ()
    are_whole = all(isinstance(w, numbers.Real) and w % 1 == 0 for w in weights)
    return are_whole or "NetworkX rounds sums of fractions, and so finds other ties"


def edge_betweenness_centrality(
    G: Wrapped,
    k: int | None = None,
    normalized: bool = True,
    weight: Hashable = None,
    seed: random.Random | None = None,
    *,
    client: Client | None = None,
) -> Scores:
    graph = _opened(G)
    with (
        _undrawn_if_declined(seed),
        _uploaded(graph, weight, client, counts_paths=True) as uploaded,
    ):
        sources = _draw(graph, k, seed)
        table = uploaded.edge_betweenness(sources=sources).compute(progress=False)
    scale = _scale(graph, len(graph), len(sources or graph), normalized)
    # Rows come in the order of the edges, and parallel ones have merged into the first.
    pairs = zip(dict.fromkeys(graph.edges()), table.iloc[:, -1].tolist(), strict=True)
    scores = {pair: score * scale for pair, score in pairs}
    return _share_among_keys(graph, scores, weight) if graph.is_multigraph() else scores


def betweenness_centrality(
    G: Wrapped,
    k: int | None = None,
    normalized: bool = True,
    weight: Hashable = None,
    endpoints: bool = False,
    seed: random.Random | None = None,
    *,
    client: Client | None = None,
) -> Scores:
    graph = _opened(G)
    with (
        _undrawn_if_declined(seed),
        _uploaded(graph, weight, client, counts_paths=True) as uploaded,
    ):
        sources = None if k == len(graph) else _draw(graph, k, seed)
        table = uploaded.betweenness(sources=sources, endpoints=bool(endpoints))
        scores = _by_node(graph, table.compute(progress=False))
    # Without endpoints, no path from or to a node counts for it.
    others = 0 if endpoints else 1
    drawn = set(sources or range(len(graph)))
    return {
        node: score
        * _scale(graph, len(graph) - others, len(drawn) - others * (number in drawn), normalized)
        for number, (node, score) in enumerate(scores.items())
    }


def pagerank(
    G: Wrapped,
    alpha: float = 0.85,
    personalization: object = None,
    max_iter: int = 100,
    tol: float = 1e-6,
    nstart: object = None,
    weight: Hashable = "weight",
    dangling: object = None,
    *,
    client: Client | None = None,
) -> Scores:
    graph = _opened(G)
    _decline_any(personalization=personalization, nstart=nstart, dangling=dangling)
    if len(graph) == 0:
        return {}
    tolerance = len(graph) * tol
    with _uploaded(graph, weight, client, multigraph=graph.is_multigraph()) as uploaded:

        def ranks(**until: Any) -> pd.DataFrame:
            return uploaded.pagerank(damping=alpha, **until).compute(progress=False)

        if max_iter < 1:
            raise nx.PowerIterationFailedConvergence(max_iter)
        # Each iteration changes the ranks by no more than the last did, and at most by this.
        if not 2 * min(abs(alpha), 1) ** max_iter < tolerance:
            change = ranks(iterations=max_iter).pagerank - ranks(iterations=max_iter - 1).pagerank
            if not change.abs().sum() < tolerance:
                raise nx.PowerIterationFailedConvergence(max_iter)
        return _by_node(graph, ranks(tolerance=tolerance))


def closeness_centrality(
    G: Wrapped,
    u: Hashable = None,
    distance: Hashable = None,
    wf_improved: bool = True,
    *,
    client: Client | None = None,
) -> Scores | float:
    graph = _opened(G)
    if not wf_improved:
        raise NotImplementedError("edgewise does not support wf_improved=False")
    if u is not None and u not in graph:
        raise nx.NodeNotFound(f"Source {u} is not in G")
    with _uploaded(graph, distance, client) as uploaded:
        scores = _by_node(graph, uploaded.closeness().compute(progress=False))
    return scores if u is None else scores[u]


def harmonic_centrality(
    G: Wrapped,
    nbunch: Any = None,
    distance: Hashable = None,
    sources: object = None,
    *,
    client: Client | None = None,
) -> Scores:
    graph = _opened(G)
    _decline_any(sources=sources)
    with _uploaded(graph, distance, client) as uploaded:
        scores = _by_node(graph, uploaded.harmonic().compute(progress=False))
    return {node: scores[node] for node in graph.nbunch_iter(nbunch)}


def _opened(given: Wrapped) -> Any:
    """NetworkX has cached the wrapper. It would warn of that next time, and pickle it."""
    graph = convert_to_nx(given)
    cache = getattr(graph, "__networkx_cache__", None) or {}
    cache.get("backends", {}).pop(Wrapped.__networkx_backend__, None)
    return graph


def _decline_any(**arguments: object) -> None:
    for name, value in arguments.items():
        if value is not None:
            raise NotImplementedError(f"edgewise does not support {name}")


def _weights_of(graph: Any, weight: Hashable) -> Iterable[object]:
    return (data.get(weight, 1) for _, _, data in graph.edges(data=True))


@contextlib.contextmanager
def _uploaded(
    graph: Any,
    weight: Hashable,
    client: Client | None,
    multigraph: bool = False,
    counts_paths: bool = False,
) -> Iterator[Graph]:
    """By position, so that any node will do. What the engine refuses, the backend declines."""
    if callable(weight):
        raise NotImplementedError("edgewise does not support a function as the weight")
    position = {node: number for number, node in enumerate(graph)}
    edges = pd.DataFrame(
        [(position[u], position[v]) for u, v in graph.edges()], columns=["u", "v"], dtype="int64"
    )
    if weight is not None:
        weights = list(_weights_of(graph, weight))
        if not all(issubclass(kind, numbers.Real | Decimal) for kind in set(map(type, weights))):
            raise NotImplementedError("edgewise takes only numbers as weights")
        if counts_paths and 0 in weights:
            raise NotImplementedError("NetworkX has no rule for the ties that lengths of 0 make")
        edges["weight"] = pd.Series(weights, dtype=object)
    options = CallOptions(
        source_column="u",
        target_column="v",
        vertices=range(len(graph)),
        directed=graph.is_directed(),
        weighted=weight is not None,
        multigraph=multigraph,
        client=client,
    )
    try:
        with graph_for_call(edges, options) as uploaded:
            yield uploaded
    except InvalidArgumentError as error:
        raise NotImplementedError(f"edgewise refuses this: {error}") from error


def _by_node(graph: Any, table: pd.DataFrame) -> Scores:
    return dict(zip(graph, table.iloc[:, -1].tolist(), strict=True))


@contextlib.contextmanager
def _undrawn_if_declined(seed: Any) -> Iterator[None]:
    """NetworkX then draws for itself, and must find the caller's seed as it was."""
    source = getattr(seed, "_rng", seed)  # That is where NetworkX wraps one of NumPy's.
    restore: Callable[[], object]
    if isinstance(source, np.random.Generator):
        bits = source.bit_generator
        restore = functools.partial(setattr, bits, "state", bits.state)
    elif isinstance(source, np.random.RandomState):
        restore = functools.partial(source.set_state, source.get_state())
    elif isinstance(source, random.Random) and not isinstance(source, random.SystemRandom):
        restore = functools.partial(source.setstate, source.getstate())
    else:
        restore = contextlib.nullcontext
    try:
        yield
    except NotImplementedError:
        restore()
        raise


def _draw(graph: Any, k: int | None, seed: random.Random | None) -> list[int] | None:
    """The positions of the nodes that NetworkX would draw with this seed."""
    if k == 0:
        raise NotImplementedError("edgewise needs at least one source")
    return None if k is None else nx.utils.create_py_random_state(seed).sample(range(len(graph)), k)


def _scale(graph: Any, ends: int, sources: int, normalized: bool) -> float:
    """From the plain sum over so many of `ends` possible sources, to NetworkX's score."""
    both_ways = 1 if graph.is_directed() else 2
    if ends < 2:
        return both_ways
    if sources == 0:
        return math.nan
    return both_ways / (sources * (ends - 1)) if normalized else ends / sources


def _share_among_keys(graph: Any, scores: Scores, weight: Hashable) -> Scores:
    """To NetworkX, parallel edges are one path, and the lightest of them share its score."""
    shares = dict.fromkeys(graph.edges(keys=True), 0.0)
    for (u, v), score in scores.items():
        lengths = {key: 1 if weight is None else d.get(weight, 1) for key, d in graph[u][v].items()}
        least = min(lengths.values())
        lightest = [key for key, length in lengths.items() if length == least]
        shares |= {(u, v, key): score / len(lightest) for key in lightest}
    return shares
