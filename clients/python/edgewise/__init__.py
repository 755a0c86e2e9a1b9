"""Graph analytics on a cluster: above all, exact edge betweenness.

edgewise.edge_betweenness("roads.csv", weighted=True)

with edgewise.Client() as client:
    client.graph(edges).largest_component().edge_betweenness().top(10).compute()
"""

from importlib import import_module
from typing import TYPE_CHECKING

from edgewise._errors import (
    AlreadyExistsError,
    CancelledError,
    Error,
    InputWarning,
    InvalidArgumentError,
    NotFoundError,
    ResourceExhaustedError,
    UnauthenticatedError,
    UnavailableError,
)
from edgewise._names import FUNCTIONS

__all__ = [
    "AlreadyExistsError",
    "CallOptions",
    "CancelledError",
    "Client",
    "Error",
    "Future",
    "Graph",
    "GraphOptions",
    "InputWarning",
    "InvalidArgumentError",
    "LocalCluster",
    "NotFoundError",
    "ResourceExhaustedError",
    "Table",
    "UnauthenticatedError",
    "UnavailableError",
    "on_dask",
]
__all__ += FUNCTIONS

if TYPE_CHECKING:
    from edgewise._client import Client, LocalCluster
    from edgewise._dask import on_dask
    from edgewise._functions import *  # noqa: F403 (one for each algorithm)
    from edgewise._future import Future
    from edgewise._graph import Graph
    from edgewise._one_call import CallOptions
    from edgewise._options import GraphOptions
    from edgewise._table import Table

    __version__: str
else:
    # NetworkX and the command line import this package too, and must not wait for the engine.
    _MODULES = {
        "CallOptions": "_one_call",
        "Client": "_client",
        "Future": "_future",
        "Graph": "_graph",
        "GraphOptions": "_options",
        "LocalCluster": "_client",
        "Table": "_table",
        "on_dask": "_dask",
        **dict.fromkeys(FUNCTIONS, "_functions"),
    }

    def __getattr__(name: str) -> object:
        if name == "__version__":
            return import_module("importlib.metadata").version(__name__)
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
