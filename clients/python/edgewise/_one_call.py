"""What the functions for single algorithms share: an engine for the length of one call."""

import contextlib
import os
from collections.abc import Callable, Iterator
from typing import TypedDict

import pandas as pd

from edgewise._client import Client, LocalCluster
from edgewise._errors import InvalidArgumentError
from edgewise._graph import Graph
from edgewise._options import Edges, GraphOptions, check_known, subset
from edgewise._table import Table


class ClusterOptions(TypedDict, total=False):
    """As for `LocalCluster`."""

    workers: int
    threads: int
    device: str
    memory_limit: int | str


class CallOptions(GraphOptions, ClusterOptions, total=False):
    """For the functions that read a graph and run one algorithm on it."""

    largest_component: bool
    table: str  # Of an algorithm that gives several.
    top: int
    by: str  # The column for `top`.
    progress: bool
    client: Client | None  # In place of an engine for this call alone.


@contextlib.contextmanager
def graph_for_call(edges: Edges, options: CallOptions) -> Iterator[Graph]:
    """Chooses its cluster as `edgewise run` does: an option beats the environment."""
    client, local = options.get("client"), subset(options, ClusterOptions)
    reading = subset(options, GraphOptions)
    if client and local:
        raise InvalidArgumentError(f"{next(iter(local))} is for a local cluster, not for a client")
    if client:
        yield client.graph(edges, **reading)
    elif not local and (os.getenv("EDGEWISE_COORDINATOR") or os.getenv("EDGEWISE_ADDRESS_FILE")):
        with Client() as named:
            yield named.graph(edges, **reading)
    else:
        with LocalCluster(dashboard=False, **local) as cluster, Client(cluster) as own:
            yield own.graph(edges, "the graph", **reading)  # With a name it needs no lease.


def run_once(
    edges: Edges, step: Callable[[Graph], Table], options: CallOptions, *, uses_weights: bool
) -> pd.DataFrame:
    check_known(options, CallOptions)
    if not uses_weights and (options.get("weighted") or options.get("weight_column") is not None):
        raise InvalidArgumentError(
            "this algorithm takes no weights; drop weighted and weight_column"
        )
    if options.get("by") is not None and options.get("top") is None:
        raise InvalidArgumentError("by does nothing without top")
    with graph_for_call(edges, options) as graph:
        table = step(graph.largest_component() if options.get("largest_component") else graph)
        if (name := options.get("table")) is not None:
            table = table.table(name)
        if (top := options.get("top")) is not None:
            table = table.top(top, by=options.get("by"))
        return table.compute(progress=options.get("progress"))
