"""A few threads for callbacks, which may take long and so must not hold up the watcher.

A ThreadPoolExecutor would keep its idle threads, and Python could not exit while one of them waits
for a job or for a lost coordinator.
"""

import collections
import threading
from collections.abc import Callable

from edgewise._engine import log

_MOST_THREADS = 16


class Background:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._calls: collections.deque[Callable[[], object]] = collections.deque()
        self._threads = 0

    def run(self, call: Callable[[], object]) -> None:
        with self._lock:
            self._calls.append(call)
            if self._threads < _MOST_THREADS:
                threading.Thread(target=self._work, name="edgewise-callback", daemon=True).start()
                self._threads += 1

    def _work(self) -> None:
        while call := self._next():
            try:
                call()
            except BaseException:  # Also SystemExit, which would cost a thread for good.
                log.exception("the callback of a future failed")

    def _next(self) -> Callable[[], object] | None:
        with self._lock:
            if self._calls:
                return self._calls.popleft()
            self._threads -= 1
            return None
