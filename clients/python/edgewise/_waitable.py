"""A job as a future of the standard library, which `wait` and `as_completed` can wait for.

Those two call no method of a future. They read its `_state`, and add to its `_waiters`, so that
list is where it learns that somebody waits. Until then nothing watches the job.
"""

import concurrent.futures
import contextlib
import functools
import weakref
from collections.abc import Callable
from concurrent.futures._base import PENDING
from typing import Any, Self

import pandas as pd

from edgewise._errors import CancelledError, error_of
from edgewise._session import Session
from edgewise.v1 import edgewise_pb2 as pb


class Waitable(concurrent.futures.Future[pd.DataFrame]):
    """It ends when the job does, or when the job is out of reach. It never holds the table."""

    def __init__(self, session: Session, job: str) -> None:
        super().__init__()
        self._session = session
        self._status = pb.JobStatus(id=job, state=pb.JOB_STATE_QUEUED)
        self._error: Exception | None = None
        self._attempt = 0  # What was asked during an earlier one is out of date.
        self._callbacks: list[Callable[[Any], object]] = []
        self._waiters = _Waiters(self)

    def _has_ended(self) -> bool:
        """As far as is known, without asking."""
        return super().done()

    def _is_waited_for(self) -> bool:
        with self._condition:
            return not self._has_ended() and bool(self._waiters or self._callbacks)

    def _ask(self, call: Callable[..., bytes], *arguments: object) -> None:
        attempt = self._attempt
        self._learn(pb.JobStatus.FromString(call(self._status.id, *arguments)), attempt)

    def _learn(self, news: pb.JobStatus | Exception, attempt: int) -> None:
        with self._condition:
            if attempt != self._attempt or self._has_ended():
                return
            if isinstance(news, Exception):
                self._end(news)
                return
            self._status = news
            if news.state == pb.JOB_STATE_DONE:
                self._end(None)
            elif news.state == pb.JOB_STATE_FAILED:
                self._end(error_of(news.error.code, news.error.message))
            elif news.state == pb.JOB_STATE_CANCELLED:
                self._end(CancelledError(f"job {news.id} was cancelled"))

    def _start_over(self, status: bytes) -> None:
        """With the answer to a call that changes the job, which may even bring it back to life."""
        with self._condition:
            self._attempt += 1
            if self._has_ended():
                self._state, self._error = PENDING, None
                self._waiters.clear()  # They have counted it, and must not count it twice.
            self._learn(pb.JobStatus.FromString(status), self._attempt)

    def _end(self, error: Exception | None) -> None:
        self._error = error
        if self._status.state == pb.JOB_STATE_CANCELLED:
            super().cancel()
            self.set_running_or_notify_cancel()
        elif error:
            self.set_exception(error)
        else:
            self.set_result(None)  # type: ignore[arg-type]
        self._call_back()

    def _add_callback(self, callback: Callable[[Self], object]) -> None:
        with self._condition:
            self._callbacks.append(callback)
            if self._has_ended():
                self._call_back()
            else:
                self._session.watcher.watch(self)

    def _remove_callback(self, callback: Callable[[Self], object]) -> None:
        with self._condition, contextlib.suppress(ValueError):
            self._callbacks.remove(callback)

    def _call_back(self) -> None:
        while self._callbacks:
            self._session.background.run(functools.partial(self._callbacks.pop(0), self))


class _Waiters(list[Any]):
    def __init__(self, future: Waitable) -> None:
        # In a cycle, a future would keep its client open until the next collection.
        self._future = weakref.ref(future)

    def append(self, waiter: Any) -> None:
        super().append(waiter)
        if (future := self._future()) and not future._has_ended():
            future._session.watcher.watch(future)

    def remove(self, waiter: Any) -> None:
        if waiter in self:
            super().remove(waiter)
