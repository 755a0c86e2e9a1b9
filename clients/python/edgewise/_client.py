"""The client of a cluster."""

from __future__ import annotations

import contextlib
import functools
import os
import sys
import time
import urllib.parse
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Literal, Self, Unpack, cast, overload

import pandas as pd
import pyarrow as pa

from edgewise._access import Access
from edgewise._cluster import Cluster
from edgewise._engine import log, native
from edgewise._future import Future
from edgewise._graph import Graph
from edgewise._ids import PlainIds
from edgewise._options import Edges, GraphOptions, Output, check_known, subset
from edgewise._plan import Origin
from edgewise._reading import graph_of
from edgewise._route import Route
from edgewise._session import Session
from edgewise._summaries import cluster_summary
from edgewise._table import Table, submit_tables
from edgewise.v1 import edgewise_pb2 as pb

Path = str | os.PathLike[str]


class LocalCluster(Cluster):
    __doc__ = Cluster.__doc__

    def get_client(self) -> Client:
        """A new client of this cluster."""
        return Client(self)


class Client:
    """The client of a cluster. It connects at once, and threads may share it.

    What is not given comes from EDGEWISE_COORDINATOR, EDGEWISE_TOKEN_FILE and so on, as for the
    command line. If that names no cluster either, the client starts a `LocalCluster` of its own.

    Args:
        address: "HOST:PORT", or a cluster.
        address_file: Or the file that the coordinator writes its address to.
        token_file: Holds the coordinator's token.
        tls_ca: Use TLS, and trust a coordinator that this has signed.
        tls_cert: A certificate to show to the coordinator.
        tls_key: Its key.
        reconnect_timeout: The seconds that a lost coordinator has to come back.

    Attributes:
        cluster: The local cluster, if it is one.
    """

    def __init__(
        self,
        address: str | LocalCluster | None = None,
        *,
        address_file: Path | None = None,
        token_file: Path | None = None,
        tls_ca: Path | None = None,
        tls_cert: Path | None = None,
        tls_key: Path | None = None,
        reconnect_timeout: float = 600,
    ) -> None:
        self.cluster = address if isinstance(address, LocalCluster) else None
        self._access = Access()
        if not isinstance(address, LocalCluster):
            self._access = Access.of(
                coordinator=address,
                address_file=address_file,
                token_file=token_file,
                tls_ca=tls_ca,
                tls_cert=tls_cert,
                tls_key=tls_key,
            )
        with contextlib.ExitStack() as cleanup:
            if not (self.cluster or self._access.coordinator or self._access.address_file):
                self.cluster = cleanup.enter_context(LocalCluster())
            if self.cluster:
                self._connection = native.Connection(self.cluster._native)
            else:
                self._connection = self._access.connect(reconnect_timeout)
                self._connection.cluster_status()
            route = functools.partial(_route_to, self.cluster, self._access, reconnect_timeout)
            self._session = Session(self._connection, cleanup, route)

    def __repr__(self) -> str:
        where = self.cluster or self._access.coordinator or self._access.address_file
        return f"<Client: {where if self._session.close.alive else 'closed'}>"

    def _repr_html_(self) -> str:
        if self.cluster:
            return self.cluster._summary("Client", lambda: self._connection)
        where = self._access.coordinator or f"at the address in {self._access.address_file}"
        return cluster_summary("Client", where, lambda: self._connection)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Drops its temporary graphs, and stops a cluster that it has started."""
        self._session.close()

    # Graphs

    def graph(
        self,
        edges: Edges,
        name: str | None = None,
        *,
        replace: bool = False,
        **options: Unpack[GraphOptions],
    ) -> Graph:
        """Uploads a graph. Without a name, the cluster keeps it for as long as Python does."""
        check_known(options, GraphOptions)
        given = cast(GraphOptions, subset(options, GraphOptions))
        if (dask := sys.modules.get("dask.dataframe")) and isinstance(edges, dask.DataFrame):
            from edgewise._dask_upload import upload_partitions

            if sent := upload_partitions(edges, given, self._session, name or "", replace):
                return Graph(Origin.of(self._session, *sent, is_temporary=not name))
            log.info("the Dask DataFrame is gathered, since its partitions make no sense apart")
            edges = edges.compute()
        made, ids, kept = graph_of(edges, given, is_named=bool(name))
        stored = self._connection.upload(made, name or "", replace)
        return Graph(Origin.of(self._session, stored, ids, kept, is_temporary=not name))

    def stored_graph(self, name: str, *, id_type: Callable[[str], Hashable] = str) -> Graph:
        """The graph that was uploaded under this name. The cluster has its ids as text."""
        return Graph(Origin.of(self._session, self._connection.get_graph(name), PlainIds(id_type)))

    def graphs(self) -> list[pb.GraphInfo]:
        """The name, size and kind of each graph that has a name."""
        return list(map(pb.GraphInfo.FromString, self._connection.list_graphs()))

    def drop(self, name: str) -> None:
        """Removes a stored graph. Jobs that were already submitted keep it."""
        self._connection.drop_graph(name)

    # Jobs

    @overload
    def compute(self, tables: Table) -> Future: ...
    @overload
    def compute(self, tables: Iterable[Table]) -> list[Future]: ...
    def compute(self, tables: Table | Iterable[Table]) -> Future | list[Future]:
        """Submits one job for all the tables. The steps that they share run once."""
        if isinstance(tables, Table):
            return self.compute([tables])[0]
        wanted = list(tables)
        for table in wanted:
            if not isinstance(table, Table):
                raise TypeError(f"only tables can be computed, not {table!r}")
        return submit_tables(self._session, wanted)

    @overload
    def gather(
        self,
        futures: Sequence[Future],
        *,
        progress: bool | None = None,
        output: Literal["pandas"] = "pandas",
    ) -> list[pd.DataFrame]: ...
    @overload
    def gather(
        self, futures: Sequence[Future], *, progress: bool | None = None, output: Literal["arrow"]
    ) -> list[pa.Table]: ...
    def gather(
        self, futures: Sequence[Future], *, progress: bool | None = None, output: Output = "pandas"
    ) -> list[pd.DataFrame] | list[pa.Table]:
        """The `Future.result` of each, in order."""
        return [future.result(progress=progress, output=output) for future in futures]

    def future(
        self, job: str, output: str = "", *, id_type: Callable[[str], Hashable] = str
    ) -> Future:
        """A future of any job that the cluster has. `output` names a step, if it kept several."""
        self._connection.get_job(job)
        return Future(self._session, job, output, PlainIds(id_type))

    def jobs(self) -> list[pb.JobStatus]:
        """The status of each job that the cluster has, from any client."""
        return list(map(pb.JobStatus.FromString, self._connection.list_jobs()))

    # The cluster

    def status(self) -> pb.ClusterStatus:
        """The epoch, the root, and the workers by rank."""
        return pb.ClusterStatus.FromString(self._connection.cluster_status())

    def wait_for_workers(self, count: int, timeout: float | None = None) -> None:
        """Waits until at least so many have their ranks, or raises a TimeoutError."""
        began = time.monotonic()
        while (ready := sum(one.HasField("rank") for one in self.status().workers)) < count:
            if timeout is not None and time.monotonic() - began > timeout:
                raise TimeoutError(f"{ready} of {count} workers are ready after {timeout} s")
            time.sleep(0.02)

    @property
    def dashboard_link(self) -> str | None:
        """The address of the dashboard, with the token in it if there is one."""
        if self.cluster:
            return self.cluster.dashboard_link
        url, token = self.status().dashboard_url, self._access.token()
        return f"{url}#token={urllib.parse.quote(token, safe='')}" if url and token else url or None


def _route_to(cluster: LocalCluster | None, access: Access, reconnect_timeout: float) -> Route:
    return Route(Access(cluster.address), 0) if cluster else Route.of(access, reconnect_timeout)
