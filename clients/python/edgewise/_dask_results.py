"""A result as a Dask DataFrame, each of whose tasks reads its own share from the cluster."""

import dataclasses
import math

import dask.config
import dask.dataframe as dd
import pandas as pd
from dask.delayed import delayed

from edgewise._columns import frame_of
from edgewise._engine import log, native
from edgewise._ids import Ids
from edgewise._route import Route
from edgewise._session import Session
from edgewise.v1 import edgewise_pb2 as pb

_ROWS_IN_A_PARTITION = 1 << 21

# No table has so many rows, so the first of these shares has none, and only tells the columns.
_COUNTLESS_SHARES = (1 << 32) - 1


@dataclasses.dataclass(frozen=True)
class _Shares:
    route: Route
    job: str
    step: str
    ids: Ids
    count: int
    session: Session | None  # A local cluster lasts as long as the frame.

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return _Shares, (self.route, self.job, self.step, self.ids, self.count, None)

    def __dask_tokenize__(self) -> object:
        return self.route.access.coordinator, self.job, self.step, self.count

    def __call__(self, share: int) -> pd.DataFrame:
        with self.route.connection() as connection:
            return self.read(connection, share, self.count)

    def read(self, connection: native.Connection, share: int, count: int) -> pd.DataFrame:
        request = pb.ReadResultRequest(job_id=self.job, output=self.step, share=share, shares=count)
        return frame_of(connection.read(request.SerializeToString()), self.ids)

    def are_in_reach(self) -> bool:
        with self.route.connection_if_open(lambda own: bool(own.get_job(self.job))) as own:
            return own is not None


def dask_frame_of(
    session: Session, job: str, step: str, ids: Ids, partitions: int | None
) -> dd.DataFrame:
    """The job is done."""
    shares = _Shares(session.route(), job, step, ids, partitions or 1, session)
    if partitions is None:
        shares = dataclasses.replace(shares, count=_partitions_for(shares, session.connection))
    # Dask would turn ids that are objects, such as tuples, into text.
    with dask.config.set({"dataframe.convert-string": False}):
        if delayed(shares.are_in_reach)().compute():
            meta = shares.read(session.connection, 0, _COUNTLESS_SHARES)
            frame: dd.DataFrame = dd.from_map(shares, range(shares.count), meta=meta, label=step)
            return frame
        log.warning(
            "the table goes through this process, since Dask's workers cannot reach "
            "the cluster at %s",
            shares.route.access.coordinator,
        )
        frame = dd.from_pandas(shares.read(session.connection, 0, 1), npartitions=shares.count)
        return frame


def _partitions_for(shares: _Shares, connection: native.Connection) -> int:
    """Shares are even, so a small one tells the size of the whole."""
    small = 1 << 12
    return max(math.ceil(len(shares.read(connection, 0, small)) * small / _ROWS_IN_A_PARTITION), 1)
