"""What runs in Dask's scheduler and workers, to start and stop the processes beside them."""

import asyncio
import contextlib
import tempfile
import urllib.parse
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import dask.config
from distributed import SchedulerPlugin, WorkerPlugin

from edgewise._program import Service
from edgewise._program import flags as words_of
from edgewise._secrets import Secrets

_SECONDS_BETWEEN_LOOKS = 0.02


class _Beside:
    """A service and its files. It is pickled only before it has started."""

    def __init__(self) -> None:
        self._cleanup = contextlib.ExitStack()
        self.service: Service | None = None

    def launch(self, command: str, flags: Mapping[str, object]) -> None:
        self.service = Service([command, *words_of(flags)])
        self._cleanup.callback(self.service.stop)

    async def stop(self) -> None:
        await asyncio.to_thread(self._cleanup.pop_all().close)


class Coordinator(_Beside, SchedulerPlugin):
    def __init__(self, name: str, owner: str, host: str, secrets: Secrets) -> None:
        super().__init__()
        self._name, self._owner, self._host, self._secrets = name, owner, host, secrets
        self.address = ""

    async def start(self, scheduler: Any) -> None:
        if self.service:
            return
        needed = self._secrets.as_files("token_file", "tls_cert", "tls_key")
        files = self._cleanup.enter_context(needed)
        address_file = files["tls_key"].with_name("address")
        # The name that others use need not be one that can be listened on.
        own = self._host if self._host == host_of_scheduler(scheduler) else "0.0.0.0"
        listen = f"[{own}]:0" if ":" in own else f"{own}:0"
        try:
            where = {"listen": listen, "advertise": self._host, "address_file": address_file}
            # With a folder, graphs and results lie on disk and not in its memory.
            state = self._cleanup.enter_context(
                tempfile.TemporaryDirectory(prefix="edgewise-", dir=_scratch_of_dask())
            )
            self.launch("coordinator", {**files, **where, "state_dir": state, "log_level": "warn"})
            while self.service and not address_file.exists():
                self.service.check_running()
                await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
        except BaseException:
            await self.stop()
            raise
        self.address = address_file.read_text().strip()

    async def close(self) -> None:
        await self.stop()

    def remove_client(self, scheduler: Any, client: str) -> None:
        if client == self._owner:
            self._taking_down = asyncio.ensure_future(take_down(self._name, scheduler))


class Worker(_Beside, WorkerPlugin):
    def __init__(self, flags: Mapping[str, object], secrets: Secrets) -> None:
        super().__init__()
        self._flags, self._secrets = flags, secrets.without_key()
        self.files: dict[str, Path] = {}  # Tasks of this Dask worker use them too.

    def setup(self, worker: Any) -> None:
        self.files = self._cleanup.enter_context(self._secrets.as_files("token_file", "tls_ca"))
        share = {
            "threads": worker.state.nthreads,
            "memory_limit": worker.memory_manager.memory_limit or None,
        }
        self.launch("worker", {**self._flags, **self.files, **share, "log_level": "warn"})

    async def teardown(self, worker: Any) -> None:
        await self.stop()


def _scratch_of_dask() -> Path | None:
    if not (folder := dask.config.get("temporary-directory", None)):
        return None
    Path(folder).mkdir(parents=True, exist_ok=True)
    return Path(folder)


# Dask fills in the arguments that are named dask_scheduler and dask_worker.


def host_of_scheduler(dask_scheduler: Any) -> str:
    url = urllib.parse.urlsplit(dask_scheduler.address)
    return "127.0.0.1" if url.scheme == "inproc" else str(url.hostname)


def address_of_coordinator(name: str, dask_scheduler: Any) -> str:
    return str(dask_scheduler.plugins[name].address)


def check_worker(name: str, dask_worker: Any) -> None:
    if (plugin := dask_worker.plugins.get(name)) and plugin.service:
        plugin.service.check_running()


async def take_down(name: str, dask_scheduler: Any) -> None:
    """The coordinator goes first, so that the workers are dismissed and hand no work on."""
    if coordinator := dask_scheduler.plugins.pop(name, None):
        await coordinator.stop()
    if name in dask_scheduler.worker_plugins:
        await dask_scheduler.unregister_worker_plugin(None, name)
