"""An edgewise cluster that rides on a Dask cluster."""

from __future__ import annotations

import contextlib
import dataclasses
import time
import uuid
from typing import TYPE_CHECKING

from edgewise._client import Client

if TYPE_CHECKING:
    import distributed


def on_dask(
    dask_client: distributed.Client,
    *,
    device: str = "auto",
    interface: str | None = None,
    host: str | None = None,
    timeout: float = 120,
) -> Client:
    """Starts a coordinator beside Dask's scheduler, and a worker beside each Dask worker.

    Each has the threads and the memory limit of its Dask worker, and comes and goes with it. All
    stop when the returned client is closed, or Dask's is. edgewise must be installed on all hosts.

    Args:
        dask_client: A client of the Dask cluster.
        device: As for `edgewise worker`.
        interface: Likewise.
        host: What this process and the workers reach the scheduler's machine by. By default, the
            host in the scheduler's address.
        timeout: The seconds that the present workers have to join.
    """
    # Only now, since Dask is optional.
    import edgewise._dask_plugins as plugins
    from edgewise._secrets import Secrets

    name = f"edgewise-{uuid.uuid4().hex}"
    host = host or dask_client.run_on_scheduler(plugins.host_of_scheduler)
    secrets = Secrets.make(host)

    def take_down() -> None:
        if dask_client.status == "running":  # Otherwise the scheduler has seen to it.
            dask_client.run_on_scheduler(plugins.take_down, name)

    with contextlib.ExitStack() as cleanup:
        cleanup.callback(take_down)
        coordinator = plugins.Coordinator(name, dask_client.id, host, secrets)
        dask_client.register_plugin(coordinator, name=name)
        address = dask_client.run_on_scheduler(plugins.address_of_coordinator, name)
        flags = {"coordinator": address, "device": device, "interface": interface}
        dask_client.register_plugin(plugins.Worker(flags, secrets), name=name)

        files = cleanup.enter_context(secrets.as_files("token_file", "tls_ca"))
        client = Client(
            address, token_file=files["token_file"], tls_ca=files["tls_ca"], reconnect_timeout=0
        )
        route = dataclasses.replace(client._session.route(), plugin=name)
        client._session.route = lambda: route
        client._session.cleanup.enter_context(cleanup.pop_all())
        cleanup.enter_context(client)

        deadline = time.monotonic() + timeout
        while True:
            # This also raises the error of a worker that could not start.
            present = len(dask_client.run(plugins.check_worker, name))
            try:
                client.wait_for_workers(present, timeout=0.2)
            except TimeoutError:
                if time.monotonic() > deadline:
                    raise TimeoutError(f"the workers have not joined after {timeout} s") from None
            else:
                cleanup.pop_all()
                return client
