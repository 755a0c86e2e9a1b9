"""Finds out when a client's jobs end, on one thread that lasts only while somebody waits."""

import threading
from typing import Protocol

from edgewise._engine import native
from edgewise._errors import Error, NotFoundError
from edgewise.v1 import edgewise_pb2 as pb

_SECONDS_BETWEEN_LOOKS = 0.05

# The list of all jobs takes one call, but also has those that nobody waits for.
_MOST_JOBS_ASKED_SINGLY = 8


class Watched(Protocol):
    _status: pb.JobStatus
    _attempt: int

    def _is_waited_for(self) -> bool: ...
    def _learn(self, news: pb.JobStatus | Exception, attempt: int) -> None: ...


class Watcher:
    """Futures call it while they hold their own locks, so it never calls them under its lock."""

    def __init__(self, connection: native.Connection) -> None:
        self._connection = connection
        self._changed = threading.Condition()
        self._fresh: set[Watched] = set()  # For the next look.
        self._watched: set[Watched] = set()  # In the present one.
        self._thread: threading.Thread | None = None

    def watch(self, future: Watched) -> None:
        """It gets one look even if the wait is over by then, so polling with no timeout works."""
        with self._changed:
            self._fresh.add(future)
            self._changed.notify()
            if not (self._thread and self._thread.is_alive()):
                self._thread = threading.Thread(
                    target=self._run, name="edgewise-watcher", daemon=True
                )
                self._thread.start()

    def close(self) -> None:
        """Ends the waits at once, since the thread may be stuck on a lost coordinator."""
        for future in self.drop_all():
            future._learn(Error("the client or its cluster is closed"), future._attempt)

    def drop_all(self) -> set[Watched]:
        with self._changed:
            dropped = self._fresh | self._watched
            self._fresh, self._watched, self._thread = set(), set(), None
        return dropped

    def _run(self) -> None:
        while attempts := self._next_look():
            news = self._ask({future._status.id for future in attempts})
            if self._thread is not threading.current_thread():
                return
            for future, attempt in attempts.items():
                future._learn(news[future._status.id], attempt)
            over = {future for future in attempts if not future._is_waited_for()}
            with self._changed:
                self._watched -= over
                if self._watched and not self._fresh:
                    self._changed.wait(_SECONDS_BETWEEN_LOOKS)

    def _next_look(self) -> dict[Watched, int]:
        with self._changed:
            if self._thread is not threading.current_thread():
                return {}
            self._watched |= self._fresh
            self._fresh.clear()
            if not self._watched:
                self._thread = None
            return {future: future._attempt for future in self._watched}

    def _ask(self, jobs: set[str]) -> dict[str, pb.JobStatus | Exception]:
        news: dict[str, pb.JobStatus | Exception] = {}
        try:
            if len(jobs) > _MOST_JOBS_ASKED_SINGLY:
                listed = map(pb.JobStatus.FromString, self._connection.list_jobs())
                news |= {status.id: status for status in listed}
            for job in jobs - news.keys():
                try:
                    news[job] = pb.JobStatus.FromString(self._connection.get_job(job))
                except NotFoundError as error:
                    news[job] = error
        except Exception as error:  # Whatever it is, the waiters must hear of it.
            return dict.fromkeys(jobs, error) | news
        return news
