"""From whatever holds edges to a graph of the engine's, which applies the rules of input."""

import contextlib
import os
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from edgewise._arrow_files import FORMATS, source_at
from edgewise._engine import flag_values, log, native
from edgewise._errors import InputWarning, InvalidArgumentError
from edgewise._ids import Ids, PlainIds, as_cells, ids_of
from edgewise._index import with_index
from edgewise._inputs import rows_of
from edgewise._kept import Kept, is_asked, names_for_engine
from edgewise._lines import geometry_of
from edgewise._options import Edges, FileOptions, GraphOptions, several, subset
from edgewise._rows import Rows
from edgewise._sampling import columns_to_sample

# Ctrl-C is heard between two parts, and no more than one is ever turned into text.
_ROWS_IN_A_PART = 1 << 17


def graph_of(
    edges: Edges, options: GraphOptions, *, is_named: bool
) -> tuple[native.Graph, Ids, Kept | None]:
    """A named graph outlasts Python, and so must take along the columns that it keeps."""
    paths, wanted = _paths_of(edges), options.get("keep_columns")
    told = str(options.get("format")).lower()
    source = (
        source_at(paths, told, lambda names: columns_to_sample(names, options)) if paths else None
    )
    if source and told in FORMATS:
        options = options.copy()
        del options["format"]
    if paths and not source:
        names = names_for_engine(wanted) if is_asked(wanted) else []
        graph = _of_files(paths, options, None if is_named and wanted is None else names)
        return graph, PlainIds(options.get("id_type", str)), None
    for name in subset(options, FileOptions):
        raise InvalidArgumentError(f"{name} is only for files of text")
    rows = rows_of(source or edges, options)
    if is_named and wanted is None:
        wanted = _names_more(rows)
    kept = rows.own().only(wanted) if is_asked(wanted) else None
    reader, ids = _read_rows(rows, options, tracks_rows=kept is not None or rows.keys is not None)
    if kept and is_named:
        _keep_as_text(kept.as_frame(), reader)
    if rows.keys is not None:  # A list of edges may go by them.
        for number, (keys,) in enumerate(_in_parts(rows.keys)):
            reader.keep_cells(str(keys.name or "key"), number * _ROWS_IN_A_PART, as_cells(keys))
    graph, repeated = reader.finish()
    log.info("read %d rows, of which %d repeat an edge", len(rows.sources), repeated)
    return graph, ids, kept


def _names_more(rows: Rows) -> bool:
    """Than the ends, the weights and the directions."""
    labels = rows.given().labels() if rows.given else []
    names = [label for label in labels if isinstance(label, str) and label]
    has_weights = rows.weights is not None or "weight" in names
    return len(names) > 2 + has_weights + (rows.directions is not None)


def _paths_of(edges: Edges) -> list[Path]:
    items = edges if isinstance(edges, list | tuple) else [edges]
    if not all(isinstance(item, str | os.PathLike) for item in items):
        return []
    paths = [Path(item).expanduser() for item in items]
    for path in paths:
        path.stat()  # For the usual FileNotFoundError.
    return paths


def _of_files(paths: list[Path], options: GraphOptions, kept: list[str] | None) -> native.Graph:
    given = subset(options, GraphOptions)
    given.pop("id_type", None)
    given.pop("keep_columns", None)
    given["undirected"] = given.get("directed") is False
    given |= {
        f"no_{name}": given.get(name) is False for name in ("header", "comments", "zero_edges")
    }
    with contextlib.ExitStack() as cleanup:
        if "vertices" in options:
            ids = several("vertices", options["vertices"])
            listing = cleanup.enter_context(
                tempfile.NamedTemporaryFile("w", encoding="utf-8", prefix="vertices-")
            )
            # The mark keeps it UTF-8, whatever the encoding of the edges.
            listing.writelines(["\ufeffvertex\n", *(_quoted(str(vertex)) + "\n" for vertex in ids)])
            listing.flush()
            given["vertices"] = listing.name
        files = [path.absolute() for path in paths]
        graph, notes, complaints = native.read_files(files, flag_values(given), kept)
    for note in notes:
        log.info("%s", note)
    for complaint in complaints:
        warnings.warn(complaint, InputWarning, stacklevel=4)
    return graph


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _read_rows(
    rows: Rows, options: GraphOptions, *, tracks_rows: bool
) -> tuple[native.RowsReader, Ids]:
    rule = "exact" if rows.declares_vertices else options.get("ids")
    flags = {
        "directed": bool(rows.directed),
        "undirected": rows.directed is not None and not rows.directed,
        "weighted": rows.weights is not None,
        "multigraph": bool(options.get("multigraph", rows.multigraph)),
        "ids": rule,
        "repeats": options.get("repeats"),
        "keep_columns": "all" if tracks_rows else None,
    }
    reader = native.RowsReader(flag_values(flags), rows.directions is not None)
    ids = ids_of(rows.vertices, rows.sources, rows.targets, rule=rule)
    ids.field = rows.id_field
    for (vertices,) in _in_parts(rows.vertices):
        reader.add_vertices(ids.encode(vertices))
    for sources, targets, *more in _in_parts(
        rows.sources, rows.targets, rows.weights, rows.directions
    ):
        weights, directions = ([] if column is None else as_cells(column) for column in more)
        reader.add_rows(ids.encode(sources), ids.encode(targets), weights, directions)
    return reader, ids


def _keep_as_text(frame: pd.DataFrame, reader: native.RowsReader) -> None:
    if geometry_of(frame) and (crs := frame.crs):
        reader.set_srid(crs.to_epsg() or 0)
    for name, column in with_index(frame).items():
        if name == "":  # It only counts the rows.
            continue
        for number, (part,) in enumerate(_in_parts(column)):
            cells = zip(part.tolist(), part.isna(), strict=True)
            texts = ["" if is_missing else str(cell) for cell, is_missing in cells]
            reader.keep_cells(str(name), number * _ROWS_IN_A_PART, texts)


def _in_parts(first: "pd.Series[Any]", *others: "pd.Series[Any] | None") -> Iterator[list[Any]]:
    columns = [first, *others]
    for begin in range(0, len(first), _ROWS_IN_A_PART):
        part = slice(begin, begin + _ROWS_IN_A_PART)
        is_all = len(first) <= _ROWS_IN_A_PART
        yield [column if is_all or column is None else column.iloc[part] for column in columns]
