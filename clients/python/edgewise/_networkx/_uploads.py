"""One form of a NetworkX graph on one cluster, where its vertices are the nodes' positions."""

import contextlib
import os
import weakref
from collections.abc import Hashable, Iterator
from typing import Any, Literal, NamedTuple

import numpy as np
import numpy.typing as npt
import pandas as pd

from edgewise._client import Client, LocalCluster
from edgewise._errors import InvalidArgumentError, NotFoundError
from edgewise._graph import Graph
from edgewise._networkx._declining import Declined, Reason
from edgewise._one_call import is_cluster_named, resident_client
from edgewise.v1 import edgewise_pb2 as pb

Array = npt.NDArray[Any]
Direction = Literal["forward", "backward", "both"]

_ENDED_FOR_GOOD = (pb.JOB_STATE_DONE, pb.JOB_STATE_FAILED)

_default_clients: weakref.WeakValueDictionary[object, Client] = weakref.WeakValueDictionary()


def default_client() -> Client:
    """Uploads share it. If it holds a GPU or a connection, it goes with the last of them."""
    settings = {item for item in os.environ.items() if item[0].startswith(("EDGEWISE_", "XDG_"))}
    surroundings = (os.getpid(), frozenset(settings))
    if (client := _default_clients.get(surroundings)) is None:
        if is_cluster_named():
            client = Client()
        else:
            client = resident_client() or Client(LocalCluster(dashboard=False))
        _default_clients[surroundings] = client
    return client


class Form(NamedTuple):
    """What tells two uploads of a graph apart."""

    client: Client
    weight: Hashable
    direction: Direction
    multigraph: bool
    rounds: bool  # Whether sums of weights are those of floats, and not of decimals.


class Upload:
    """The cluster has the graph for as long as this lasts. What it refuses is declined."""

    def __init__(self, form: Form, size: int, ends: Array, weights: Array | None) -> None:
        self.weights = weights
        self._form = form
        self._size = size
        self._ends = ends
        self._graph = self._send()

    @property
    def is_closed(self) -> bool:
        return not self._form.client._session.close.alive

    def run(self, algorithm: str, table: str | None = None, **options: object) -> pd.DataFrame:
        try:
            return self._compute(algorithm, table, options)
        except NotFoundError:  # The cluster was restarted, or the lease ran out.
            self._graph = self._send()
            return self._compute(algorithm, table, options)

    def values(self, algorithm: str, **options: object) -> Array:
        """The last column of its result."""
        return self.run(algorithm, None, **options).iloc[:, -1].to_numpy()

    def _send(self) -> Graph:
        form, size, ends, weights = self._form, self._size, self._ends, self.weights
        if form.rounds and weights is not None:
            # One weight that is no short decimal has all rounded. It gets a last vertex of its own.
            ends, weights = np.vstack([ends, [size, size]]), np.append(weights, 1 / 3)
            size += 1
        tails, heads = ends.T[::-1] if form.direction == "backward" else ends.T
        columns = {"u": tails, "v": heads} | ({} if weights is None else {"weight": weights})
        with _declined_if_refused():
            return form.client.graph(
                pd.DataFrame(columns),
                source_column="u",
                target_column="v",
                vertices=range(size),
                directed=form.direction != "both",
                weighted=weights is not None,
                multigraph=form.multigraph,
            )

    def _compute(self, algorithm: str, name: str | None, options: dict[str, Any]) -> pd.DataFrame:
        """Leaves no job behind, since a call may run one for each node."""
        with _declined_if_refused():
            table = self._graph.run(algorithm, **options)
            future = (table.table(name) if name else table).submit()
            try:
                with future._abandoned_on_interrupt():
                    return future.result(progress=False)
            finally:
                self._graph._origin.jobs.clear()
                if future._status.state in _ENDED_FOR_GOOD:
                    future.forget()


@contextlib.contextmanager
def _declined_if_refused() -> Iterator[None]:
    try:
        yield
    except InvalidArgumentError as error:
        reason = Reason.UNSETTLED if "did not converge" in str(error) else Reason.REFUSED
        raise Declined(reason, error) from error
