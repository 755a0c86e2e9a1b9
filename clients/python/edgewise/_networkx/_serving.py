"""From NetworkX's call to a function of the backend, which gets its graph as an `Input`."""

import dataclasses
import functools
import inspect
from collections.abc import Callable, Hashable
from typing import Any, ClassVar, TypeVar

import networkx as nx

from edgewise._client import Client
from edgewise._networkx._cache import Snapshot
from edgewise._networkx._declining import Declined, Reason, decline_if
from edgewise._networkx._uploads import Array, Direction, Form, Upload, default_client

Function = TypeVar("Function", bound=Callable[..., Any])
Scores = dict[Any, float]

SERVED: dict[str, Callable[..., Any]] = {}


@dataclasses.dataclass(frozen=True)
class Wrapped:
    """Only the function knows which form of the graph it needs, so converting is left to it."""

    __networkx_backend__: ClassVar[str] = "edgewise"
    graph: Any

    def is_directed(self) -> bool:
        return bool(self.graph.is_directed())

    def is_multigraph(self) -> bool:
        return bool(self.graph.is_multigraph())


def convert_from_nx(graph: Any, *_: object, **__: object) -> Wrapped:
    # Takes away where NetworkX is about to cache the wrapper. It would warn that it may be stale.
    cache = getattr(graph, "__networkx_cache__", None) or {}
    cache.get("backends", {}).pop(Wrapped.__networkx_backend__, None)
    return Wrapped(graph)


def convert_to_nx(result: object, *, name: str | None = None) -> Any:
    return result.graph if isinstance(result, Wrapped) else result


class Input:
    """The graph of one call, and where it is to run."""

    def __init__(self, graph: Any, client: Client | None) -> None:
        self.graph = graph
        self.is_directed: bool = graph.is_directed()
        self._client = client
        self._snapshot = Snapshot.of(graph)
        self.nodes = self._snapshot.nodes
        self.position = self._snapshot.position
        self.ends = self._snapshot.ends

    def __len__(self) -> int:
        return len(self.nodes)

    def upload(
        self,
        weight: Hashable = None,
        direction: Direction = "forward",
        *,
        parallel: bool = False,
        rounds: bool = False,
    ) -> Upload:
        """Parallel edges merge into the lightest, unless they are asked for."""
        decline_if(callable(weight), Reason.FUNCTION)
        form = Form(
            self._client or default_client(),
            weight,
            direction if self.is_directed else "both",
            parallel and self.graph.is_multigraph(),
            rounds,
        )
        return self._snapshot.upload(form)

    def position_of(self, node: Any, role: str = "Source") -> int:
        if node not in self.graph:
            raise nx.NodeNotFound(f"{role} {node} is not in G")
        return self.position[node]

    def nodes_at(self, positions: Array) -> list[Any]:
        return list(map(self.nodes.__getitem__, positions.tolist()))

    def by_node(self, values: Array) -> dict[Any, Any]:
        return dict(zip(self.nodes, values.tolist(), strict=True))

    def loops(self) -> Array:
        """The position of each loop's node."""
        tails, heads = self.ends.T
        looped: Array = tails[tails == heads]
        return looped


def served(function: Function) -> Function:
    """Offers it to NetworkX under its own name, with the keyword `client` besides."""
    takes = inspect.signature(function).parameters

    @functools.wraps(function)
    def call(G: Wrapped, *args: Any, client: Client | None = None, **kwargs: Any) -> Any:
        if unknown := kwargs.keys() - takes.keys():  # A later NetworkX may have more.
            raise Declined(Reason.UNKNOWN, ", ".join(sorted(unknown)))
        return function(Input(convert_to_nx(G), client), *args, **kwargs)

    SERVED[function.__name__] = call
    return function
