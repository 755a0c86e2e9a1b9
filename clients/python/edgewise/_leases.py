"""Keeps a client's temporary graphs on the cluster for as long as Python refers to them."""

import contextlib
import queue
import threading
import time
import weakref
from collections.abc import Callable

from edgewise._engine import native
from edgewise._errors import Error

# The cluster drops one that nobody has asked for in ten minutes, so a crash leaves none for good.
SECONDS_BETWEEN_RENEWALS = 60.0
_SECONDS_TO_ANSWER = 5


class Leases:
    def __init__(self, connection: native.Connection) -> None:
        self._connection = connection
        self._held: set[str] = set()
        # Names to drop, and None to end. A finalizer may run anywhere, and can safely do no more.
        self._released: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._tend, name="edgewise-leases", daemon=True)
        self._starting = threading.Lock()

    def hold(self, name: str, holder: object) -> None:
        with self._starting:
            if self._thread.ident is None:
                self._thread.start()
        self._held.add(name)
        weakref.finalize(holder, self._released.put, name)

    def release(self, name: str) -> None:
        """Without waiting for its holder to go."""
        self._released.put(name)

    def close(self) -> None:
        self._released.put(None)
        if self._thread.is_alive() and threading.current_thread() is not self._thread:
            self._thread.join()

    def _tend(self) -> None:
        renewed = time.monotonic()
        while True:
            with contextlib.suppress(queue.Empty):
                name = self._released.get(timeout=SECONDS_BETWEEN_RENEWALS)
                if name is None:
                    break
                self._drop(name)
            if time.monotonic() - renewed >= SECONDS_BETWEEN_RENEWALS:
                renewed = time.monotonic()
                for name in self._held.copy():
                    _try(self._connection.get_graph, name)
        for name in self._held.copy():
            self._drop(name)

    def _drop(self, name: str) -> None:
        self._held.discard(name)
        _try(self._connection.drop_graph, name)


def _try(call: Callable[[str, float], object], name: str) -> None:
    with contextlib.suppress(Error, TimeoutError):
        call(name, _SECONDS_TO_ANSWER)
