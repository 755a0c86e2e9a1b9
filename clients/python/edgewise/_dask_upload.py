"""A Dask DataFrame as a graph. Each partition goes to the cluster from where it is computed.

Partitions are numbered parts of one upload, which the coordinator joins in their order once all are
there. It keeps the first whole copy of each, so Dask may run a task as often as it likes.
"""

import contextlib
import dataclasses
import threading
import uuid
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import dask.dataframe as dd
import pandas as pd
from dask.base import compute
from dask.delayed import Delayed, delayed

from edgewise import _leases
from edgewise._arrow import rows_in_head
from edgewise._engine import flag_values, log, native
from edgewise._errors import Error, InvalidArgumentError
from edgewise._frames import lay_out, rows_of_columns
from edgewise._ids import Ids, PlainIds, as_cells, kind_of
from edgewise._index import with_index
from edgewise._kept import is_asked
from edgewise._lines import joins_at_points
from edgewise._options import FileOptions, GraphOptions, subset
from edgewise._route import Route
from edgewise._sampling import columns_to_sample
from edgewise._session import Session

_SECONDS_TO_ANSWER = 5

# It comes from the client, with any vertices that were listed. So a coordinator that lacks it is
# another one, which happens to have the same address on a worker's machine.
_OPENING_PART = 0

_PARSERS: dict[str, type[int] | type[str]] = {"integer": int, "string": str}

Kinds = set[str]  # Of ids, as `kind_of` gives them.


def upload_partitions(
    frame: dd.DataFrame, options: GraphOptions, session: Session, name: str, replace: bool
) -> tuple[bytes, Ids] | None:
    """The graph's info and ids. None if the frame only makes sense whole, and must be gathered."""
    labels = _labels_by_role(frame, options)
    if labels is None:
        return None
    if not set(labels.values()) <= set(frame.columns):
        frame = frame.reset_index()
    frame = frame[list(dict.fromkeys(labels.values()))]  # Dask then reads no other columns.
    empty = rows_of_columns(options, **{role: frame._meta[at] for role, at in labels.items()})
    ids = [empty.sources, empty.targets, *([] if empty.vertices.empty else [empty.vertices])]
    if any(column.dtype.kind not in "iuOU" for column in ids):
        return None

    directed = options.get("directed")
    rules = {"directed": bool(directed), "undirected": directed is not None and not directed}
    flags = flag_values(rules | {key: options.get(key) for key in ("multigraph", "ids", "repeats")})
    upload = _Upload(f"dask-{uuid.uuid4().hex}", labels)
    with upload.kept_on(session.connection):
        partitions = frame.to_delayed()
        kinds = upload.send_all(empty.vertices, partitions, session) or {"string"}
        if len(kinds) > 1 or not kinds <= _PARSERS.keys():
            return None
        info = session.connection.join_parts(upload.name, 1 + len(partitions), flags, name, replace)
    return info, _ids_of(kinds.pop(), {column.dtype for column in ids})


def _ids_of(kind: str, dtypes: set[Any]) -> Ids:
    """Results have the type that the frame declares, if that is one, and true of its values."""
    (dtype,) = dtypes if len(dtypes) == 1 else [None]
    fits = pd.api.types.is_integer_dtype if kind == "integer" else pd.api.types.is_string_dtype
    return PlainIds(_PARSERS[kind], dtype if dtype is not None and fits(dtype) else None)


def _labels_by_role(frame: dd.DataFrame, options: GraphOptions) -> dict[str, Hashable] | None:
    is_plain = not (is_asked(options.get("keep_columns")) or subset(options, FileOptions))
    if not is_plain or options.get("format") not in (None, "edgelist") or "zero_edges" in options:
        return None
    head = with_index(frame._meta)
    names = list(map(str, head.columns))
    if joins_at_points(frame._meta, names, options):
        return None
    if columns_to_sample(names, options):
        head = with_index(_first_rows(frame))
    places = lay_out(head, options)
    if places is None:
        return None
    labels: dict[str, Hashable] = {role: head.columns[place] for role, place in places.items()}
    return labels if set(labels.values()) <= {*frame.columns, frame.index.name} else None


def _first_rows(frame: dd.DataFrame) -> pd.DataFrame:
    """From as few partitions as it takes. `head` would compute one, or all."""
    wanted = rows_in_head(len(frame.columns))
    heads: list[pd.DataFrame] = []
    first = 0
    while first < frame.npartitions and sum(map(len, heads)) < wanted:
        some = frame.partitions[first : 2 * first + 1].to_delayed()
        heads += compute(*(part.head(wanted) for part in some))
        first = 2 * first + 1
    return pd.concat(heads).head(wanted)


@dataclasses.dataclass(frozen=True)
class _Upload:
    name: str
    labels: dict[str, Hashable]

    @contextlib.contextmanager
    def kept_on(self, connection: native.Connection) -> Iterator[None]:
        """Parts expire as temporary graphs do, and a partition may take longer than that."""
        over = threading.Event()

        def renew() -> None:
            while not over.wait(_leases.SECONDS_BETWEEN_RENEWALS):
                with contextlib.suppress(Error, TimeoutError):
                    connection.list_parts(self.name, _SECONDS_TO_ANSWER)

        threading.Thread(target=renew, name="edgewise-upload", daemon=True).start()
        try:
            yield
        finally:
            over.set()
            with contextlib.suppress(Error, TimeoutError):
                connection.drop_parts(self.name, _SECONDS_TO_ANSWER)

    def send_all(
        self, vertices: "pd.Series[Any]", partitions: Sequence[Delayed], session: Session
    ) -> Kinds:
        """What Dask's workers have not sent goes through this process, a partition at a time."""
        connection, route = session.connection, session.route()
        opening = {"vertex": as_cells(vertices)}
        connection.upload_part(self.name, _OPENING_PART, opening)
        kinds = {kind_of(vertices)} if len(vertices) else set()
        numbered = dict(enumerate(partitions, _OPENING_PART + 1))
        # A trial first, or all partitions would be computed for nothing.
        if delayed(self._send_from_task)(route, None, None).compute() is not None:
            send = delayed(self._send_from_task, name=f"edgewise-upload-{self.name[-8:]}")
            for sent in compute(*(send(route, *part) for part in numbered.items())):
                kinds |= sent or set()
        if len(kinds) > 1 or not kinds <= _PARSERS.keys():
            return kinds
        if missing := sorted(numbered.keys() - set(connection.list_parts(self.name))):
            log.warning(
                "%d partitions go through this process, since Dask's workers have not reached the "
                "cluster at %s",
                len(missing),
                route.access.coordinator,
            )
            connection.upload_part(self.name, _OPENING_PART, opening)  # A restart loses it too.
        for number in missing:
            kinds |= self._send(connection, number, numbered[number].compute())
        return kinds

    def _send_from_task(
        self, route: Route, number: int | None, partition: pd.DataFrame | None
    ) -> Kinds | None:
        """None if the cluster is out of reach."""
        with route.connection_if_open(
            lambda own: _OPENING_PART in own.list_parts(self.name)
        ) as own:
            if own is None:
                return None
            return (
                set() if number is None or partition is None else self._send(own, number, partition)
            )

    def _send(self, connection: native.Connection, number: int, partition: pd.DataFrame) -> Kinds:
        columns = {role: partition[label] for role, label in self.labels.items()}
        try:
            rows = rows_of_columns({}, **columns)
        except InvalidArgumentError as error:
            raise InvalidArgumentError(f"partition {number - 1}: {error}") from None
        kinds = {kind_of(rows.sources), kind_of(rows.targets)} if len(partition) else set()
        if number not in connection.list_parts(self.name):
            cells = {role.replace("direction", "type"): as_cells(c) for role, c in columns.items()}
            connection.upload_part(self.name, number, cells)
        return kinds
