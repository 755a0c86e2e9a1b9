"""How a task of Dask reaches the cluster, on whichever machine it runs."""

import contextlib
import dataclasses
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from edgewise._access import Access
from edgewise._engine import native
from edgewise._errors import Error


@dataclasses.dataclass(frozen=True)
class Route:
    """It goes through Dask's scheduler, and so holds the paths of secrets, never the secrets."""

    access: Access
    reconnect_timeout: float
    plugin: str | None = None  # Of `on_dask`: it has given each Dask worker files of its own.

    @classmethod
    def of(cls, access: Access, reconnect_timeout: float) -> "Route":
        """With nothing that depends on this process's folder."""
        given = dataclasses.asdict(access)
        address, address_file = given.pop("coordinator"), given.pop("address_file")
        paths = {name: os.path.abspath(path) for name, path in given.items() if path}
        return cls(
            Access(address or Path(address_file).read_text().strip(), **paths), reconnect_timeout
        )

    @contextlib.contextmanager
    def connection(self) -> Iterator[native.Connection]:
        access = dataclasses.replace(self.access, **self._files_of_worker())
        with contextlib.closing(access.connect(self.reconnect_timeout)) as connection:
            yield connection

    @contextlib.contextmanager
    def connection_if_open(
        self, is_right: Callable[[native.Connection], bool]
    ) -> Iterator[native.Connection | None]:
        """None if no coordinator lets this process in, or if `is_right` says that it is another."""
        with contextlib.ExitStack() as cleanup:
            found = None
            with contextlib.suppress(Error):
                connection = cleanup.enter_context(self.connection())
                found = connection if is_right(connection) else None
            yield found

    def _files_of_worker(self) -> dict[str, str]:
        if self.plugin is None:
            return {}
        import distributed

        try:
            plugin: Any = distributed.get_worker().plugins[self.plugin]
        except (ValueError, KeyError):  # The task runs in the client, or on another Dask cluster.
            return {}
        return {flag: str(path) for flag, path in plugin.files.items()}
