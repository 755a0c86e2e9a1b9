"""Getting a graph onto a cluster: rows by gRPC, and files by the program, which can read them."""

import dataclasses
import os
import subprocess
import tempfile
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from edgewise import _program
from edgewise._connection import Connection, Metadata, log
from edgewise._errors import InputWarning, InvalidArgumentError
from edgewise._ids import Ids, PlainIds, as_cells, ids_of
from edgewise._inputs import rows_of
from edgewise._messages import in_messages
from edgewise._options import Edges, FileOptions, GraphOptions, several, subset
from edgewise._parquet import is_parquet, read_parquet
from edgewise._rows import Rows
from edgewise.v1 import edgewise_pb2 as pb

T = TypeVar("T")

_WARNING = "warning: "
_ID_RULES = {"exact": pb.ID_RULE_EXACT, "loose": pb.ID_RULE_LOOSE}
_REPEAT_RULES = {"min": pb.REPEAT_RULE_MIN, "max": pb.REPEAT_RULE_MAX, "sum": pb.REPEAT_RULE_SUM}


@dataclasses.dataclass(frozen=True)
class Target:
    connection: Connection
    name: str | None  # None for a temporary graph.
    replace: bool


def upload(edges: Edges, options: GraphOptions, target: Target) -> tuple[str, Ids]:
    """Returns the graph's name on the cluster."""
    paths = _paths_of(edges)
    if paths and not all(map(is_parquet, paths)):
        return _load(paths, options, target), PlainIds(options.get("id_type", str))
    for name in subset(options, FileOptions):
        raise InvalidArgumentError(f"{name} is only for files of text")
    if paths:
        edges = read_parquet(paths)

    def pick(request: pb.PickColumnsRequest) -> pb.PickColumnsResponse:
        answer: pb.PickColumnsResponse = target.connection.persist(
            lambda s, m: s.PickColumns(request, metadata=m)
        )
        return answer

    rows = rows_of(edges, options, pick)
    rule = "exact" if rows.declares_vertices else options.get("ids")
    ids = ids_of(rows.vertices, rows.sources, rows.targets, rule=rule)
    header = pb.RowsHeader(
        name=target.name,
        replace=target.replace,
        weighted=rows.weights is not None,
        multigraph=options.get("multigraph", rows.multigraph),
        rows=len(rows.sources),
        ids=_choice("ids", rule, _ID_RULES),
        repeats=_choice("repeats", options.get("repeats"), _REPEAT_RULES),
        states_directions=rows.directions is not None,
    )
    if rows.directed is not None:
        header.directed = bool(rows.directed)
    return _send(header, rows, ids, target.connection), ids


def _choice(name: str, word: str | None, choices: Mapping[str, T]) -> T | None:
    if word is not None and word not in choices:
        raise InvalidArgumentError(f"{name} takes {' or '.join(map(repr, choices))}, not {word!r}")
    return None if word is None else choices[word]


def _paths_of(edges: Edges) -> list[Path]:
    items = edges if isinstance(edges, list | tuple) else [edges]
    if not all(isinstance(item, str | os.PathLike) for item in items):
        return []
    paths = [Path(item).expanduser() for item in items]
    for path in paths:
        path.stat()  # For the usual FileNotFoundError.
    return paths


def _load(paths: list[Path], options: GraphOptions, target: Target) -> str:
    given = subset(options, GraphOptions)
    given.pop("id_type", None)
    given["undirected"] = given.get("directed") is False
    given |= {
        f"no_{name}": given.get(name) is False for name in ("header", "comments", "zero_edges")
    }
    given |= {"name": target.name, "temporary": target.name is None, "replace": target.replace}
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", prefix="vertices-") as listing:
        if "vertices" in options:
            ids = several("vertices", options["vertices"])
            # The mark keeps it UTF-8, whatever the encoding of the edges.
            listing.writelines(["\ufeffvertex\n", *(_quoted(str(vertex)) + "\n" for vertex in ids)])
            listing.flush()
            given["vertices"] = listing.name
        flags = _program.flags(given | dataclasses.asdict(target.connection.access))
        done = subprocess.run(
            [_program.program(), "load", *flags, *(str(path.absolute()) for path in paths)],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=_program.environment(),
            check=False,
        )
    if done.returncode != 0:
        raise _program.failure(done.returncode, done.stderr)
    for line in done.stderr.splitlines():
        if line.startswith(_WARNING):
            warnings.warn(line.removeprefix(_WARNING), InputWarning, stacklevel=4)
        else:
            log.info("%s", line)
    return target.name or done.stdout.strip()


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _send(header: pb.RowsHeader, rows: Rows, ids: Ids, connection: Connection) -> str:
    def vertices(part: slice) -> pb.UploadRowsRequest:
        return pb.UploadRowsRequest(vertices=ids.encode(rows.vertices.iloc[part]))

    def edges(part: slice) -> pb.UploadRowsRequest:
        chunk = pb.RowChunk(
            sources=ids.encode(rows.sources.iloc[part]),
            targets=ids.encode(rows.targets.iloc[part]),
            weights=None if rows.weights is None else as_cells(rows.weights.iloc[part]),
            directions=None if rows.directions is None else as_cells(rows.directions.iloc[part]),
        )
        return pb.UploadRowsRequest(rows=chunk)

    # gRPC would swallow an exception of the stream, and only say that the call was cancelled.
    requests = [pb.UploadRowsRequest(header=header)]
    requests += in_messages(len(rows.vertices), vertices)
    requests += in_messages(len(rows.sources), edges)

    def call(stub: Any, metadata: Metadata) -> Any:
        return stub.UploadRows(iter(requests), metadata=metadata)

    answer: pb.UploadRowsResponse = connection.once(call)
    log.info(
        "stored %d vertices and %d edges, %s; %d rows repeat an edge",
        answer.graph.vertices,
        answer.graph.edges,
        "directed" if answer.graph.directed else "undirected",
        answer.repeated_edges,
    )
    return answer.graph.name
