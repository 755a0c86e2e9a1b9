"""What the functions for single algorithms share: a cluster for the length of one call."""

import contextlib
import os
from collections.abc import Callable, Iterator
from typing import Any

import pandas as pd

from edgewise._client import Client
from edgewise._errors import InvalidArgumentError
from edgewise._local_cluster import LocalCluster
from edgewise._options import CallOptions, ClusterOptions, Edges, GraphOptions, check_known, subset
from edgewise._steps import Graph, Table


@contextlib.contextmanager
def client_for_call(client: Client | None, **local: Any) -> Iterator[Client]:
    """Chooses as `edgewise run` does: an option beats the environment."""
    if client and local:
        raise InvalidArgumentError(f"{next(iter(local))} is for a local cluster, not for a client")
    if client:
        yield client
    elif not local and (os.getenv("EDGEWISE_COORDINATOR") or os.getenv("EDGEWISE_ADDRESS_FILE")):
        with Client() as named:
            yield named
    else:
        with LocalCluster(dashboard=False, **local) as cluster, Client(cluster) as own:
            yield own


def run_once(
    edges: Edges, step: Callable[[Graph], Table], options: CallOptions, *, uses_weights: bool
) -> pd.DataFrame:
    check_known(options, CallOptions)
    if not uses_weights and (options.get("weighted") or options.get("weight_column") is not None):
        raise InvalidArgumentError(
            "this algorithm takes no weights; drop weighted and weight_column"
        )
    with client_for_call(options.get("client"), **subset(options, ClusterOptions)) as client:
        graph = client.graph(edges, **subset(options, GraphOptions))
        table = step(graph.largest_component() if options.get("largest_component") else graph)
        if (top := options.get("top")) is not None:
            table = table.top(top)
        return table.compute(progress=options.get("progress"))
