"""Tables that are yet to be computed. Each method only adds a step."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, overload

import pandas as pd
import pyarrow as pa

from edgewise._errors import InvalidArgumentError
from edgewise._future import Future
from edgewise._options import KeepColumns, Output, check_output
from edgewise._plan import Node, plan, submit
from edgewise._session import Session
from edgewise._step_summaries import table_summary
from edgewise.v1 import edgewise_pb2 as pb

if TYPE_CHECKING:
    import dask.dataframe as dd


class Table:
    """A result that is yet to be computed: a row for each edge or vertex, or for some."""

    def __init__(self, node: Node) -> None:
        self._node = node

    def __repr__(self) -> str:
        return f"<Table: {self._node.kind} of {self._node.origin.info.name!r}>"

    def _repr_html_(self) -> str:
        return table_summary(self._node)

    def top(self, count: int, *, by: str | None = None) -> Table:
        """The rows that are highest in a column, by default the first of numbers; highest first."""
        if operator.index(count) < 1:
            raise InvalidArgumentError(f"top takes a count of at least 1, not {count}")
        return Table(self._node.then("top", pb.Step(top_rows=pb.TopRows(count=count, by=by))))

    def table(self, name: str) -> Table:
        """Another table of the same run, for an algorithm that gives several."""
        return Table(self._node.then("table", pb.Step(pick_table=pb.PickTable(name=name))))

    def submit(self) -> Future:
        """Starts the job, and does not wait for it."""
        return submit_tables(self._node.origin.session, [self])[0]

    @overload
    def compute(
        self,
        *,
        progress: bool | None = None,
        keep_columns: KeepColumns | None = None,
        output: Literal["pandas"] = "pandas",
    ) -> pd.DataFrame: ...
    @overload
    def compute(
        self,
        *,
        progress: bool | None = None,
        keep_columns: KeepColumns | None = None,
        output: Literal["arrow"],
    ) -> pa.Table: ...
    def compute(
        self,
        *,
        progress: bool | None = None,
        keep_columns: KeepColumns | None = None,
        output: Output = "pandas",
    ) -> pd.DataFrame | pa.Table:
        """Runs the job, and waits for its table. Ctrl-C cancels it.

        Args:
            progress: Whether to show a bar. By default, a terminal or a notebook gets one.
            keep_columns: Gives the scores on the rows of the input, with these columns or "all".
                The graph must have kept them.
            output: "pandas" for a DataFrame, or "arrow" for a `pyarrow.Table`.
        """
        check_output(output)
        future = self.submit()
        with future._abandoned_on_interrupt():
            return future.result(progress=progress, keep_columns=keep_columns, output=output)

    def to_dask(
        self, npartitions: int | None = None, *, progress: bool | None = None
    ) -> dd.DataFrame:
        """Runs the job, and gives its table as `Future.to_dask` does. Ctrl-C cancels it."""
        future = self.submit()
        with future._abandoned_on_interrupt():
            return future.to_dask(npartitions, progress=progress)

    def explain(self, *, dot: bool = False) -> str:
        """The tasks that the job would run as; with `dot`, for Graphviz."""
        job, _ = plan([self._node])
        return self._node.origin.session.connection.explain(job, bool(dot))


def submit_tables(session: Session, tables: Sequence[Table]) -> list[Future]:
    nodes = [table._node for table in tables]
    job, outputs = plan(nodes)
    accepted = submit(session, job, nodes)
    return [
        Future(session, accepted, output, node.origin.ids, node.origin.kept)
        for node, output in zip(nodes, outputs, strict=True)
    ]
