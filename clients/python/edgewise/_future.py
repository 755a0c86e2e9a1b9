"""A job that was submitted, and the table that it will have."""

from __future__ import annotations

import asyncio
import concurrent.futures
import contextlib
import copy
import functools
import math
import operator
import sys
import time
from collections.abc import Callable, Generator, Iterator
from typing import TYPE_CHECKING, Any, Literal, overload

import pandas as pd
import pyarrow as pa
from tqdm import tqdm

from edgewise._engine import log
from edgewise._errors import Error, InvalidArgumentError
from edgewise._ids import Ids
from edgewise._kept import Kept, is_asked
from edgewise._options import KeepColumns, Output, check_output
from edgewise._results import Result
from edgewise._session import Session
from edgewise._summaries import job_summary, name_in
from edgewise._waitable import Waitable
from edgewise.v1 import edgewise_pb2 as pb

if TYPE_CHECKING:
    import dask.dataframe as dd

SECONDS_TO_ANSWER = 5
_LEAST_SECONDS_TO_ANSWER = 1  # However short a timeout is, a job that has ended gives its result.
_BAR = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}, {remaining} left{postfix}"


class Future(Waitable):
    """A table of a job that was submitted. `Table.submit` and `Client.compute` make it.

    It is a `concurrent.futures.Future`, for `wait` and `as_completed`, and it can be awaited.
    The job goes on without it, and `Client.future` finds it again by its id.
    """

    def __init__(
        self, session: Session, job: str, step: str, ids: Ids, kept: Kept | None = None
    ) -> None:
        super().__init__(session, job)
        self._table = Result(session.connection, step, ids, kept)
        self._has_told = False
        self._is_wrapped = False  # By asyncio.wrap_future.
        self._read_ahead: list[pd.DataFrame] = []

    def __repr__(self) -> str:
        return f"<Future: job {self.id} {self._status.description}".rstrip() + ">"

    def _repr_html_(self) -> str:
        return job_summary(self.id, self._report)

    def __await__(self) -> Generator[Any, None, pd.DataFrame]:
        """Gives what `result` does. If the task that waits is cancelled, the job goes on."""
        outcome = concurrent.futures.Future[pd.DataFrame]()

        def deliver(_: Future) -> None:
            if outcome.set_running_or_notify_cancel():
                try:
                    outcome.set_result(self.result(progress=False))
                except Exception as error:
                    outcome.set_exception(error)

        self._add_callback(deliver)
        try:
            return (yield from asyncio.wrap_future(outcome))
        finally:
            self._remove_callback(deliver)

    @property
    def id(self) -> str:
        """That of the job, as the command line and the dashboard show it."""
        return self._status.id

    def report(self) -> pb.JobStatus:
        """All that the coordinator says of the job now: its progress, tasks and times."""
        return self._report(None)

    @property
    def status(self) -> str:
        """One of "queued", "running", "done", "failed" and "cancelled"."""
        return name_in("JobState", self.report().state)

    def running(self) -> bool:
        """Whether the job has left the queue, and has not ended."""
        return not self.done() and self._status.state == pb.JOB_STATE_RUNNING

    def done(self) -> bool:
        """Whether the job has ended, however it did, or a wait found it out of reach."""
        if not self._has_ended():
            self._ask(self._session.connection.get_job)
        return self._has_ended()

    def cancelled(self) -> bool:
        """Whether the job was cancelled, by this client or by another."""
        return self.done() and self._status.state == pb.JOB_STATE_CANCELLED

    def cancel(self) -> bool:
        """Cancels the whole job, and keeps its checkpoint. False if it had ended otherwise."""
        if not (self._is_wrapped and _is_called_by_event_loop()):
            self._start_over(self._session.connection.cancel(self.id))
        elif not self._has_ended():
            self._session.background.run(self._abandon)
            return True
        return self.cancelled()

    def retry(self) -> None:
        """Takes up a failed or cancelled job from its checkpoint, or one that was out of reach."""
        self._start_over(self._session.connection.retry(self.id))

    def forget(self) -> None:
        """Removes the job, which must have ended, with its result or checkpoint."""
        self._session.connection.forget(self.id)
        self._read_ahead.clear()

    def exception(self, timeout: float | None = None) -> Exception | None:
        """Waits for the job, and returns what `result` would raise."""
        self._wait(timeout, progress=False)
        # One that is raised holds the frames of its caller, which must not last as long as this.
        return copy.copy(self._error)

    @overload
    def result(
        self,
        timeout: float | None = None,
        *,
        progress: bool | None = None,
        keep_columns: KeepColumns | None = None,
        output: Literal["pandas"] = "pandas",
    ) -> pd.DataFrame: ...
    @overload
    def result(
        self,
        timeout: float | None = None,
        *,
        progress: bool | None = None,
        keep_columns: KeepColumns | None = None,
        output: Literal["arrow"],
    ) -> pa.Table: ...
    def result(
        self,
        timeout: float | None = None,
        *,
        progress: bool | None = None,
        keep_columns: KeepColumns | None = None,
        output: Output = "pandas",
    ) -> pd.DataFrame | pa.Table:
        """Waits for the table. After a TimeoutError or Ctrl-C, the job goes on.

        Args:
            timeout: In seconds.
            progress: Whether to show a bar. By default, a terminal or a notebook gets one.
            keep_columns: Gives the scores on the rows of the input, with these columns or "all".
                The graph must have kept them.
            output: "pandas" for a DataFrame, or "arrow" for a `pyarrow.Table`.
        """
        check_output(output)
        if output == "pandas" and not is_asked(keep_columns):
            with contextlib.suppress(IndexError):
                return self._read_ahead.pop()
        began = time.monotonic()
        self._wait_for_success(timeout, progress)
        if timeout is not None:
            timeout = max(began + timeout - time.monotonic(), _LEAST_SECONDS_TO_ANSWER)
        read = self._table.as_arrow if output == "arrow" else self._table.as_frame
        return read(self._status, keep_columns, timeout)

    def to_dask(
        self, npartitions: int | None = None, *, progress: bool | None = None
    ) -> dd.DataFrame:
        """Waits for the table, and leaves it on the cluster. Each task of Dask reads its own rows.

        Args:
            npartitions: By default one for each two million rows.
            progress: As for `result`.
        """
        from edgewise._dask_results import dask_frame_of

        if npartitions is not None and operator.index(npartitions) < 1:
            raise InvalidArgumentError(f"npartitions is at least 1, not {npartitions}")
        self._wait_for_success(None, progress)
        return dask_frame_of(self._session, self.id, self._table.step, self._table.ids, npartitions)

    def add_done_callback(self, callback: Callable[[Future], object]) -> None:
        """Calls it once with this future, on another thread, when that is `done`."""
        if getattr(callback, "__module__", None) == "asyncio.futures":
            self._is_wrapped = True
            callback = functools.partial(Future._read_before, callback=callback)
        self._add_callback(callback)

    def _read_before(self, callback: Callable[[Future], object]) -> None:
        """`asyncio.wrap_future` calls `result` on its loop, where it must not block or fail."""
        try:
            self._wait_for_success(None, progress=False)
            self._read_ahead.append(self._table.as_frame(self._status, None, None))
        except Exception as error:
            self._error = error
        callback(self)

    def _report(self, timeout: float | None) -> pb.JobStatus:
        if not self._has_ended():
            self._ask(self._session.connection.get_job, timeout)
        if self._error and self._status.state in (pb.JOB_STATE_QUEUED, pb.JOB_STATE_RUNNING):
            raise copy.copy(self._error)  # It is out of reach.
        return self._status

    @contextlib.contextmanager
    def _abandoned_on_interrupt(self) -> Iterator[None]:
        try:
            yield
        except KeyboardInterrupt:
            self._abandon()
            raise

    def _abandon(self) -> None:
        """Cancels without waiting long for a lost coordinator."""
        try:
            self._ask(self._session.connection.cancel, SECONDS_TO_ANSWER)
        except (Error, TimeoutError) as error:
            log.warning("could not cancel job %s: %s", self.id, error)

    def _wait_for_success(self, timeout: float | None, progress: bool | None) -> None:
        if progress is None:
            progress = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
        self._wait(timeout, progress)
        if self._error:
            raise copy.copy(self._error)
        if self._status.warning:
            log.warning("%s", self._status.warning)

    def _wait(self, timeout: float | None, progress: bool) -> None:
        statuses = self._statuses_while_live(timeout)
        if (first := next(statuses, None)) is None:
            return
        with tqdm(
            desc=first.description,
            total=1.0,
            bar_format=_BAR,
            delay=0.2,
            leave=False,
            miniters=0,
            smoothing=0,
            disable=not progress,
        ) as bar:
            for status in statuses:
                waiting = f"waiting for {status.waiting_for}" if status.waiting_for else ""
                bar.set_postfix_str(waiting, refresh=False)
                bar.update(status.progress - bar.n)

    def _tell_if_resumed(self) -> None:
        if self._status.HasField("resumed_from") and not self._has_told:
            self._has_told = True
            log.warning("going on from a checkpoint, at %d%%", 100 * self._status.resumed_from)

    def _statuses_while_live(self, timeout: float | None) -> Iterator[pb.JobStatus]:
        """Each call to the engine takes a moment at most, and Ctrl-C is heard between them."""
        deadline = math.inf if timeout is None else time.monotonic() + timeout
        while not self._has_ended():
            left = max(deadline - time.monotonic(), _LEAST_SECONDS_TO_ANSWER)
            self._ask(self._session.connection.watch, left)
            self._tell_if_resumed()
            if self._has_ended():
                return
            if time.monotonic() >= deadline:
                raise TimeoutError(f"job {self.id} has not ended after {timeout} s")
            yield self._status


def _is_called_by_event_loop() -> bool:
    """As against a coroutine. That is how a wrapper's cancelling arrives, and it must not block."""
    try:
        return asyncio.current_task() is None
    except RuntimeError:
        return False
