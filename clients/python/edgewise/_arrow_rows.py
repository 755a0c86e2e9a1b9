"""An Arrow table as rows. Its head is laid out as a frame, and only what that picks is read."""

import contextlib
import dataclasses

import pandas as pd
import pyarrow as pa

from edgewise._arrow import Source
from edgewise._arrow_types import frame_of_table, joined
from edgewise._errors import InvalidArgumentError
from edgewise._frames import lay_out, rows_of_columns, rows_of_frame
from edgewise._index import with_index
from edgewise._kept import KeptTable
from edgewise._options import GraphOptions
from edgewise._rows import Rows

_DIRECTED = b"edgewise:directed"  # In a table's metadata, it says that the rows are arcs.


def rows_of_arrow(source: Source, options: GraphOptions) -> Rows:
    if options.get("directed") is None and _DIRECTED in (source.head.schema.metadata or {}):
        options = {**options, "directed": True}
    head = with_index(_frame_of_head(source.head))
    places = lay_out(head, options) if options.get("format") in (None, "edgelist") else None
    if places is None:
        return rows_of_frame(frame_of_table(source.read_all()), options)

    names = {role: str(head.columns[place]) for role, place in places.items()}
    go_by_name = all(source.head.column_names.count(name) == 1 for name in names.values())
    table = source.read(names.values()) if go_by_name else source.read_all()
    frame = with_index(frame_of_table(table))
    if go_by_name:
        places = {role: list(map(str, frame.columns)).index(name) for role, name in names.items()}
    field = _field_of_ids(table, names["source"], names["target"]) if go_by_name else None
    rows = rows_of_columns(options, **{role: frame.iloc[:, at] for role, at in places.items()})
    # Bytes have no case and no blanks, so two that print alike are two.
    are_bytes = "ids" not in options and all(isinstance(id, bytes) for id in rows.sources.iloc[:1])
    return dataclasses.replace(
        rows, id_field=field, declares_vertices=are_bytes, given=lambda: KeptTable(source)
    )


def _frame_of_head(head: pa.Table) -> pd.DataFrame:
    """What pandas cannot hold, such as DuckDB's infinite dates, is no error unless it is needed."""
    with contextlib.suppress(InvalidArgumentError):
        return frame_of_table(head)
    for place, field in enumerate(head.schema):
        try:
            frame_of_table(head.select([place]))
        except InvalidArgumentError:
            head = head.set_column(place, field.name, pa.repeat(str(field.type), len(head)))
    return frame_of_table(head)


def _field_of_ids(table: pa.Table, source: str, target: str) -> pa.Field | None:
    """A field and not just a type, since it is by its metadata that Polars knows an Enum."""
    first, second = table.field(source), table.field(target)
    for field in (first, second):
        if pa.types.is_nested(field.type):
            raise InvalidArgumentError(f"{field.name!r} is of {field.type}, which cannot be an id")
    if first.type == second.type and first.metadata == second.metadata:
        return first
    both = joined([table[source], table[target]])
    return None if both is None else pa.field("", both.type)
