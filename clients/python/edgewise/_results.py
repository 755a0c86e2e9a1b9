"""Reading one table of a job that is done."""

import dataclasses

import pandas as pd
import pyarrow as pa

from edgewise._columns import frame_of, table_of
from edgewise._engine import native
from edgewise._ids import Ids
from edgewise._kept import Kept, frame_with_scores, is_asked, names_for_engine, table_with_scores
from edgewise._options import KeepColumns
from edgewise.v1 import edgewise_pb2 as pb


@dataclasses.dataclass(frozen=True)
class Result:
    connection: native.Connection
    step: str
    ids: Ids
    kept: Kept | None

    def as_frame(
        self, job: pb.JobStatus, wanted: KeepColumns | None, timeout: float | None
    ) -> pd.DataFrame:
        columns, kept = self._read(job, wanted, timeout)
        frame = frame_of(columns, self.ids)
        if kept:
            frame = frame_with_scores(kept, frame)
        frame.attrs.update(self._figures(job).items())
        return frame

    def as_arrow(
        self, job: pb.JobStatus, wanted: KeepColumns | None, timeout: float | None
    ) -> pa.Table:
        columns, kept = self._read(job, wanted, timeout)
        table = table_of(columns, self.ids)
        if kept:
            table = table_with_scores(kept, table)
        figures = {name.encode(): repr(value) for name, value in self._figures(job).items()}
        return table.replace_schema_metadata((table.schema.metadata or {}) | figures)

    def _read(
        self, job: pb.JobStatus, wanted: KeepColumns | None, timeout: float | None
    ) -> tuple[list[native.Column], Kept | None]:
        """If the wanted columns are in Python, the engine's begin with the numbers of the rows."""
        request = pb.ReadResultRequest(job_id=job.id, output=self.step)
        kept = self.kept.only(wanted) if self.kept and is_asked(wanted) else None
        if kept:
            request.row_numbers = True
        elif is_asked(wanted):
            request.keep_columns.extend(names_for_engine(wanted))
        return self.connection.read(request.SerializeToString(), timeout), kept

    def _figures(self, job: pb.JobStatus) -> dict[str, float]:
        return {figure.name: figure.value for figure in job.figures if figure.step == self.step}
