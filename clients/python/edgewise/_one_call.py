"""What the functions for single algorithms share: an engine, and leaving nothing in it."""

import contextlib
import functools
import os
import sys
from collections.abc import Callable, Iterator
from typing import Any, TypedDict

import pandas as pd
import pyarrow as pa

from edgewise._attributes import ends_in, set_attributes
from edgewise._client import Client, LocalCluster
from edgewise._engine import native
from edgewise._errors import InvalidArgumentError
from edgewise._graph import Graph
from edgewise._kept import is_asked, listed
from edgewise._options import Edges, GraphOptions, Output, check_known, check_output, forbid, subset
from edgewise._table import Table


class ClusterOptions(TypedDict, total=False):
    """The local cluster for one call, as for `LocalCluster`.

    Attributes:
        workers: By default one, or with `device="cuda"` one for each GPU.
        threads: For each worker. By default the cores are shared out.
        device: "auto", "cpu", "cuda" or "cuda:N". "auto" is the CPU, since no work has been
            measured to be faster on a GPU. If all GPUs fail, jobs go on with the CPU.
        memory_limit: For each worker, in bytes or such as "8G".
        state_dir: Where a job that stops early leaves its checkpoint.
        no_state: Keep no checkpoints, and go on from none.
        checkpoint_interval: In seconds, or such as "5m". By default 30.
    """

    workers: int
    threads: int
    device: str
    memory_limit: int | str
    state_dir: str | os.PathLike[str]
    no_state: bool
    checkpoint_interval: float | str


class CallOptions(GraphOptions, ClusterOptions, total=False):
    """For the functions that read a graph and run one algorithm on it.

    The keys of `GraphOptions`, and those for a local cluster, are inherited.

    Attributes:
        largest_component: Run on the weak component with the most vertices alone.
        table: Which table to give, of an algorithm that has several.
        top: Keep only so many of the highest rows, highest first.
        by: The column for `top`. By default the first of numbers.
        set_attributes: Also give the scores to the edges or nodes of a NetworkX graph.
        progress: Whether to show a bar. By default, a terminal or a notebook gets one.
        client: Run on its cluster, in place of a local one.
    """

    largest_component: bool
    table: str
    top: int
    by: str
    set_attributes: bool
    progress: bool
    client: Client | None


@contextlib.contextmanager
def graph_for_call(edges: Edges, options: CallOptions) -> Iterator[Graph]:
    """Chooses its cluster as `edgewise run` does: an option beats the environment."""
    client, local = options.get("client"), subset(options, ClusterOptions)
    reading = subset(options, GraphOptions)
    if client and local:
        raise InvalidArgumentError(f"{next(iter(local))} is for a local cluster, not for a client")
    if client:
        yield client.graph(edges, **reading)
    elif not local and is_cluster_named():
        with Client() as named:
            yield named.graph(edges, **reading)
    else:
        own = resident_client(**local)
        with contextlib.ExitStack() as cleanup:
            if own is None:
                cluster = cleanup.enter_context(LocalCluster(dashboard=False, **local))
                own = cleanup.enter_context(Client(cluster))
            graph = own.graph(edges, **reading)
            cleanup.callback(_forget, graph)
            yield graph


def is_cluster_named() -> bool:
    return bool(os.getenv("EDGEWISE_COORDINATOR") or os.getenv("EDGEWISE_ADDRESS_FILE"))


def resident_client(**local: Any) -> Client | None:
    return _resident((os.getpid(), os.getenv("XDG_STATE_HOME")), **local)


@functools.lru_cache(maxsize=1)
def _resident(_surroundings: object, **local: Any) -> Client | None:
    """An engine that stays for the next call, since starting one takes as long as a small job.

    That is only for one that then holds nothing but idle threads: no processes, and no GPU.
    """
    if local.get("workers", 1) != 1 or native.takes_gpus(local.get("device", "auto")):
        return None
    return Client(LocalCluster(dashboard=False, **local))


def _forget(graph: Graph) -> None:
    session = graph._origin.session
    for job in graph._origin.jobs:
        session.connection.cancel(job)
        session.connection.forget(job)
    session.leases.release(graph.stored.name)


def run_once(
    edges: Edges,
    step: Callable[[Graph], Table],
    options: CallOptions,
    *,
    output: Output,
    uses_weights: bool,
    of_edges: bool,
) -> pd.DataFrame | pa.Table:
    check_known(options, CallOptions)
    check_output(output)
    if not uses_weights and (options.get("weighted") or options.get("weight_column") is not None):
        raise InvalidArgumentError(
            "this algorithm takes no weights; drop weighted and weight_column"
        )
    if options.get("by") is not None and options.get("top") is None:
        raise InvalidArgumentError("by does nothing without top")
    if options.get("set_attributes"):
        if output != "pandas":
            raise InvalidArgumentError(f"set_attributes does not go with output={output!r}")
        options = _for_attributes(edges, options, of_edges)
    wanted = options.get("keep_columns")
    if is_asked(wanted) and (labels := listed(wanted)) is not None:
        options = {**options, "keep_columns": labels}
        # The graph has only those, so a position would now count among them.
        wanted = labels if all(isinstance(label, str) for label in labels) else "all"
    with graph_for_call(edges, options) as graph:
        if is_asked(wanted) and not of_edges and not graph.stored.vertex_columns:
            raise InvalidArgumentError("the scores are of vertices, which have no columns to keep")
        table = step(graph.largest_component() if options.get("largest_component") else graph)
        if (name := options.get("table")) is not None:
            table = table.table(name)
        if (top := options.get("top")) is not None:
            table = table.top(top, by=options.get("by"))
        result = table.compute(progress=options.get("progress"), keep_columns=wanted, output=output)
    if options.get("set_attributes"):
        set_attributes(edges, result, of_edges=of_edges)
    return result


def _for_attributes(graph: Any, options: CallOptions, of_edges: bool) -> CallOptions:
    networkx = sys.modules.get("networkx")
    if not networkx or not isinstance(graph, networkx.Graph):
        raise InvalidArgumentError("set_attributes is for a NetworkX graph; see keep_columns")
    forbid(subset(options, CallOptions), "set_attributes", "keep_columns")
    if of_edges and options.get("directed") and not graph.is_directed():
        raise InvalidArgumentError("each edge would have two scores; pass graph.to_directed()")
    return {**options, "keep_columns": of_edges and ends_in(graph)}
