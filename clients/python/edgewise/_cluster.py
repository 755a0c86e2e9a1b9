"""The engine in this process."""

import os
from collections.abc import Callable
from typing import Self

from edgewise._closing import closer
from edgewise._engine import flag_values, native
from edgewise._errors import InvalidArgumentError
from edgewise._program import PROGRAM, program
from edgewise._summaries import cluster_summary


class Cluster:
    """A cluster on this machine, for this user alone. It ends with this process at the latest.

    Its coordinator runs in this process, and so does its worker if it has just one.

    Args:
        workers: By default one, or with `device="cuda"` one for each GPU.
        threads: For each worker. By default the cores are shared out.
        device: "auto", "cpu", "cuda" or "cuda:N". "auto" is the CPU, since no work has been
            measured to be faster on a GPU. If all GPUs fail, jobs go on with the CPU.
        memory_limit: For each worker, in bytes or such as "8G".
        state_dir: Where a job that stops early leaves its checkpoint, for the same job to go on
            from. By default `$XDG_STATE_HOME/edgewise`.
        no_state: Keep no checkpoints, and go on from none.
        checkpoint_interval: In seconds, or such as "5m". By default 30.
        config: A TOML file, as for `edgewise coordinator --config`.
        dashboard: Whether to serve it, from when its link is asked for; or a port to serve it on.
    """

    def __init__(
        self,
        workers: int | None = None,
        *,
        threads: int | None = None,
        device: str | None = None,
        memory_limit: int | str | None = None,
        state_dir: str | os.PathLike[str] | None = None,
        no_state: bool = False,
        checkpoint_interval: float | str | None = None,
        config: str | os.PathLike[str] | None = None,
        dashboard: bool | int = True,
    ) -> None:
        if not 0 <= dashboard < 1 << 16:
            raise InvalidArgumentError(f"dashboard takes a bool or a port, not {dashboard}")
        if workers not in (None, 1):
            program()
        flags = {
            "workers": workers,
            "threads": threads,
            "device": device,
            "memory_limit": memory_limit,
            "state_dir": state_dir,
            "no_state": no_state,
            "checkpoint_interval": checkpoint_interval,
            "config": config,
            "quiet": True,
        }
        self._native = native.Cluster(flag_values(flags), PROGRAM)
        self._stop = closer(self, self._native.close)
        self._has_dashboard = dashboard is not False
        self._served = (
            "" if isinstance(dashboard, bool) else self._native.serve_dashboard(dashboard)
        )

    def __repr__(self) -> str:
        return f"<LocalCluster: {'in this process' if self._stop.alive else 'closed'}>"

    def _repr_html_(self) -> str:
        return self._summary("LocalCluster", lambda: native.Connection(self._native))

    def _summary(self, kind: str, connect: Callable[[], native.Connection]) -> str:
        """Being shown is no reason to open a socket."""
        hint = "not served until dashboard_link is asked for" if self._has_dashboard else ""
        return cluster_summary(kind, "in this process", connect, self._served or hint)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def address(self) -> str:
        """What other processes of this user can connect to from now on, the command line too."""
        return self._native.share()

    @property
    def dashboard_link(self) -> str | None:
        """The dashboard is served from now on, unless the cluster was started without one."""
        if self._has_dashboard:
            self._served = self._native.serve_dashboard(0)
        return self._served or None

    def close(self) -> None:
        """Stops it. Jobs that still run save their checkpoints."""
        self._stop()
