"""A job that was submitted, and the table that it will have."""

from __future__ import annotations

import contextlib
import math
import sys
import threading
import time
from collections.abc import Callable, Iterator

import pandas as pd
from tqdm import tqdm

from edgewise._columns import frame_of
from edgewise._engine import log
from edgewise._errors import CancelledError, Error, error_of
from edgewise._ids import Ids
from edgewise._kept import KeptFrame, is_asked, names_for_engine
from edgewise._options import KeepColumns
from edgewise._session import Session
from edgewise.v1 import edgewise_pb2 as pb

SECONDS_TO_ANSWER = 5
_LEAST_SECONDS_TO_ANSWER = 1  # However short a timeout is, a job that has ended gives its result.
_BAR = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}, {remaining} left{postfix}"


class Future:
    """As in Dask. The job goes on without it, and `Client.future` finds it again by its id."""

    def __init__(
        self, session: Session, job: str, output: str, ids: Ids, kept: KeptFrame | None = None
    ) -> None:
        self._session = session
        self._status = pb.JobStatus(id=job, state=pb.JOB_STATE_QUEUED)
        self._output = output
        self._ids = ids
        self._kept = kept
        self._has_told = False

    def __repr__(self) -> str:
        return f"<Future: job {self.id} {self._status.description}".rstrip() + ">"

    @property
    def id(self) -> str:
        return self._status.id

    def report(self) -> pb.JobStatus:
        """All that the coordinator says of the job now: its progress, tasks and times."""
        if _is_live(self._status):
            self._status = pb.JobStatus.FromString(self._session.connection.get_job(self.id))
        return self._status

    @property
    def status(self) -> str:
        """One of "queued", "running", "done", "failed" and "cancelled"."""
        name: str = pb.DESCRIPTOR.enum_types_by_name["JobState"].values[self.report().state].name
        return name.removeprefix("JOB_STATE_").lower()

    def done(self) -> bool:
        """Whether the job has ended, however it did."""
        return not _is_live(self.report())

    def cancelled(self) -> bool:
        return self.report().state == pb.JOB_STATE_CANCELLED

    def cancel(self) -> bool:
        """Cancels the whole job, and keeps its checkpoint. False if it had ended otherwise."""
        self._status = pb.JobStatus.FromString(self._session.connection.cancel(self.id))
        return self.cancelled()

    def retry(self) -> None:
        """Takes up a failed or cancelled job from its checkpoint."""
        self._status = pb.JobStatus.FromString(self._session.connection.retry(self.id))

    def forget(self) -> None:
        """Removes the job, which must have ended, with its result or checkpoint."""
        self._session.connection.forget(self.id)

    def exception(self, timeout: float | None = None) -> Exception | None:
        """Waits for the job, and returns what `result` would raise."""
        self._wait(timeout, progress=False)
        if self._status.state == pb.JOB_STATE_CANCELLED:
            return CancelledError(f"job {self.id} was cancelled")
        if self._status.state == pb.JOB_STATE_FAILED:
            return error_of(self._status.error.code, self._status.error.message)
        return None

    def result(
        self,
        timeout: float | None = None,
        *,
        progress: bool | None = None,
        keep_columns: KeepColumns | None = None,
    ) -> pd.DataFrame:
        """Waits for the table. After a TimeoutError or Ctrl-C, the job goes on."""
        began = time.monotonic()
        self._wait_for_success(timeout, progress)
        if timeout is not None:
            timeout = max(began + timeout - time.monotonic(), _LEAST_SECONDS_TO_ANSWER)
        request = pb.ReadResultRequest(job_id=self.id, output=self._output)
        kept = self._kept.only(keep_columns) if self._kept and is_asked(keep_columns) else None
        if kept:
            request.row_numbers = True
        elif is_asked(keep_columns):
            request.keep_columns.extend(names_for_engine(keep_columns))
        columns = self._session.connection.read(request.SerializeToString(), timeout)
        frame = frame_of(columns, self._ids)
        if kept:
            frame = kept.joined_with(frame)
        own = (figure for figure in self._status.figures if figure.step == self._output)
        frame.attrs.update({figure.name: figure.value for figure in own})
        return frame

    def add_done_callback(self, callback: Callable[[Future], object]) -> None:
        """Calls it on another thread, once the job has ended."""

        def wait() -> None:
            with contextlib.suppress(Error):  # The callback meets it when it asks for the result.
                self._wait(None, progress=False)
            callback(self)

        threading.Thread(target=wait, name="edgewise-callback", daemon=True).start()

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
            self._session.connection.cancel(self.id, SECONDS_TO_ANSWER)
        except (Error, TimeoutError) as error:
            log.warning("could not cancel job %s: %s", self.id, error)

    def _wait_for_success(self, timeout: float | None, progress: bool | None) -> None:
        if progress is None:
            progress = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
        self._wait(timeout, progress)
        if error := self.exception():
            raise error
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
        while _is_live(self._status):
            left = max(deadline - time.monotonic(), _LEAST_SECONDS_TO_ANSWER)
            self._status = pb.JobStatus.FromString(self._session.connection.watch(self.id, left))
            self._tell_if_resumed()
            if not _is_live(self._status):
                return
            if time.monotonic() >= deadline:
                raise TimeoutError(f"job {self.id} has not ended after {timeout} s")
            yield self._status


def _is_live(status: pb.JobStatus) -> bool:
    return status.state in (pb.JOB_STATE_QUEUED, pb.JOB_STATE_RUNNING)
