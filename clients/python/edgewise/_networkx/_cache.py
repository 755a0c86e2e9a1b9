"""What is kept of a NetworkX graph between calls, in its `__networkx_cache__`.

NetworkX empties that when a method of the graph changes it. It does not for a view whose graph
changes, nor for a weight that is assigned to, so both are checked here before anything is reused.
"""

import numbers
import os
from collections.abc import Hashable
from decimal import Decimal
from typing import Any

import networkx as nx
import numpy as np

from edgewise._networkx._declining import Reason, decline_if
from edgewise._networkx._uploads import Array, Form, Upload

_KEY = "edgewise"
_PLAIN_CLASSES = (nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph)


class Snapshot:
    """The nodes and edges by position. It does not refer to the graph, and so goes with it."""

    def __init__(self, graph: Any) -> None:
        self.nodes: list[Any] = list(graph)
        self.position = position = {node: number for number, node in enumerate(self.nodes)}
        # The graph's own dicts, so they show the weights as they are now.
        self._attributes: list[dict[Hashable, Any]] = []
        ends: list[int] = []
        for u, v, attributes in graph.edges(data=True):
            ends += position[u], position[v]
            self._attributes.append(attributes)
        self.ends: Array = np.array(ends, np.int64).reshape(-1, 2)
        self._size = _size_of(graph) if _is_plain(graph) else None
        self._process = os.getpid()
        self._uploads: dict[Form, Upload] = {}

    @classmethod
    def of(cls, graph: Any) -> "Snapshot":
        cache = getattr(graph, "__networkx_cache__", None)
        if cache is None or not nx.config.cache_converted_graphs:
            return cls(graph)
        kept = cache.get(_KEY)
        if not isinstance(kept, cls) or kept._process != os.getpid():
            kept = None
        elif _is_plain(graph) and kept._size == _size_of(graph):
            return kept
        fresh = cache[_KEY] = cls(graph)
        if kept and len(kept.nodes) == len(fresh.nodes) and np.array_equal(kept.ends, fresh.ends):
            fresh._uploads = kept._uploads
        return fresh

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """A pickle or a deep copy of the graph has an empty tuple in its place."""
        return tuple, ()

    def upload(self, form: Form) -> Upload:
        weights = None if form.weight is None else self._weights(form.weight)
        if weights is None or weights.dtype != np.float64:
            form = form._replace(rounds=False)
        for other, kept in self._uploads.copy().items():
            is_stale = other.weight == form.weight and not _are_same(kept.weights, weights)
            if is_stale or kept.is_closed:
                self._uploads.pop(other, None)
        upload = self._uploads.get(form) or Upload(form, len(self.nodes), self.ends, weights)
        self._uploads[form] = upload
        return upload

    def _weights(self, name: Hashable) -> Array:
        """Integers if all are; else floats; or as they are, for the engine to read as decimals."""
        weights = [attributes.get(name, 1) for attributes in self._attributes]
        kinds = set(map(type, weights))

        def are_all(kind: Any) -> bool:
            return all(issubclass(one, kind) for one in kinds)

        decline_if(not are_all(numbers.Real | Decimal), Reason.NOT_NUMBERS)
        if not are_all(numbers.Integral | float):
            return np.array(weights, object)
        try:
            return np.array(weights, np.int64 if are_all(numbers.Integral) else np.float64)
        except OverflowError:
            return np.array(weights, object)


def _is_plain(graph: Any) -> bool:
    """Whether NetworkX empties its cache when its edges change. A subclass need not."""
    return type(graph) in _PLAIN_CLASSES and not hasattr(graph, "_graph")


def _size_of(graph: Any) -> tuple[int, int]:
    """Shows what a method did that raised an error halfway, before it had emptied the cache."""
    return len(graph), sum(map(len, graph._adj.values()))


def _are_same(old: Array | None, new: Array | None) -> bool:
    if old is None or new is None:
        return old is new
    return old.dtype == new.dtype and np.array_equal(old, new)
