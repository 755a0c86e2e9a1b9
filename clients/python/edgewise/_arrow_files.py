"""Parquet and Arrow IPC files, and folders of them, as one table.

The engine is never given these. It would load an Arrow library of its own, beside pyarrow's.
"""

import dataclasses
import functools
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from edgewise._arrow import Source, naming_errors, only, rows_in_head
from edgewise._arrow_types import joined
from edgewise._errors import InvalidArgumentError
from edgewise._index import index_fields, with_index_reset, with_range_stored

FORMATS = ("parquet", "arrow")

_IPC_FILE = b"ARROW1\0\0"
_IPC_STREAM = b"\xff\xff\xff\xff"
_SIGNATURES = {b"PAR1\x15": "parquet", _IPC_FILE: "arrow", _IPC_STREAM: "arrow"}
_ENDINGS = {
    **dict.fromkeys((".parquet", ".pq", ".parq"), "parquet"),
    **dict.fromkeys((".arrow", ".feather", ".ipc"), "arrow"),
}
_NO_DATA = (".", "_", "README", "LICENSE", "Thumbs.db", "desktop.ini")

# Without a buffer, the first rows of a column would cost its whole chunk.
_BUFFER_BYTES = 1 << 16


Sampler = Callable[[Sequence[str]], Collection[str]]


def source_at(
    paths: Sequence[Path], told: str | None = None, sampled: Sampler = list
) -> Source | None:
    """None if the files are for the engine.

    `told` is the format that the user has named. `sampled` picks the columns whose first rows are
    needed; in the head, the others are null.
    """
    formats = {
        file: told if told in FORMATS else _format_of(file)
        for path in paths
        for file in _files_of(path)
    }
    if told in FORMATS and not formats:
        raise InvalidArgumentError(f"{paths[0]} holds no files")
    if not any(formats.values()):
        return None
    for file in (file for file, kind in formats.items() if kind is None):
        raise InvalidArgumentError(f"{file} cannot be read together with Parquet or Arrow files")
    parts = [
        _Part(file, formats[file] == "parquet", keys)
        for path in paths
        for file, keys in _with_keys(path).items()
    ]
    return Source(_head_of(parts, sampled), lambda names: _end_to_end(p.read(names) for p in parts))


def _files_of(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if any(path.glob("_delta_log")) or any(path.glob(".hoodie")):
        raise InvalidArgumentError(
            f"{path} is a Delta or Hudi table, whose files also hold rows that were deleted; "
            "read it with its own library, and pass the table"
        )
    files = (file for file in sorted(path.rglob("*"), key=_by_numbers) if file.is_file())
    return [f for f in files if not any(p.startswith(_NO_DATA) for p in f.relative_to(path).parts)]


def _by_numbers(file: Path) -> list[str | int]:
    """part.2 comes before part.10."""
    pieces = re.split("([0-9]+)", str(file))
    return [int(piece) if place % 2 else piece for place, piece in enumerate(pieces)]


def _format_of(file: Path) -> str | None:
    if file.is_file():  # A pipe can be read only once.
        with file.open("rb") as opened:
            first = opened.read(len(_IPC_FILE))
        for signature, kind in _SIGNATURES.items():
            if first.startswith(signature):
                return kind
    return _ENDINGS.get(file.suffix.lower())


def _with_keys(path: Path) -> dict[Path, dict[str, pa.Scalar]]:
    """Each file, and the columns that folders named KEY=VALUE give to it."""
    files = _files_of(path)
    if not any(path.glob("*=*/")):
        return {file: {} for file in files}
    import pyarrow.dataset as ds  # It is slow to load.

    with naming_errors(path):
        folder = ds.dataset(
            list(map(str, files)),
            format=_format_of(files[0]),
            partitioning="hive",
            partition_base_dir=str(path),
        )
    found = (ds.get_partition_keys(one.partition_expression) for one in folder.get_fragments())
    return {
        file: {
            key.name: pa.scalar(values.get(key.name), key.type)
            for key in folder.partitioning.schema
        }
        for file, values in zip(files, found, strict=True)
    }


@dataclasses.dataclass
class _Part:
    """One file. None stays open, since a folder may have thousands."""

    path: Path
    is_parquet: bool
    keys: dict[str, pa.Scalar]

    def head(self, count: int, sampled: Sampler = list) -> pa.Table:
        if self._whole is not None:
            return self._completed(self._whole.slice(0, count), len(self._whole))
        with naming_errors(self.path), self._open() as file:
            schema, all_rows = file.schema_arrow, file.metadata.num_rows
            names = self._completed(schema.empty_table(), all_rows).column_names
            wanted = {*sampled(names), *index_fields(schema)} & set(schema.names)
            count = min(count, all_rows)
            read = only(schema.empty_table(), wanted)
            # A batch may end early, with its row group.
            batches = file.iter_batches(
                max(count, 1), columns=list(dict.fromkeys(read.column_names))
            )
            while wanted and len(read) < count:
                read = pa.concat_tables([read, pa.table(next(batches)).cast(read.schema)])
            stored = iter(read.slice(0, count).columns)
            columns = [
                next(stored) if f.name in wanted else pa.nulls(count, f.type) for f in schema
            ]
            return self._completed(pa.Table.from_arrays(columns, schema=schema), all_rows)

    def read(self, names: Collection[str]) -> pa.Table:
        if (table := self._whole) is None:
            with naming_errors(self.path), self._open() as file:
                table = file.read([name for name in file.schema_arrow.names if name in names])
        return only(self._completed(table, len(table)), names)

    @functools.cached_property
    def _whole(self) -> pa.Table | None:
        """Only a Parquet file that is no pipe is read by the column."""
        if self.is_parquet and self.path.is_file():
            return None
        data = self.path.read_bytes()
        with naming_errors(self.path):
            if self.is_parquet:
                return pq.ParquetFile(pa.BufferReader(data)).read()
            reader = pa.ipc.open_file if data.startswith(_IPC_FILE) else pa.ipc.open_stream
            table = reader(data).read_all()
            table.validate(full=True)  # The reader itself trusts the offsets in the file.
            return table

    def _open(self) -> pq.ParquetFile:
        return pq.ParquetFile(self.path, buffer_size=_BUFFER_BYTES, pre_buffer=False)

    def _completed(self, first_rows: pa.Table, all_rows: int) -> pa.Table:
        for name, value in self.keys.items():
            if name not in first_rows.column_names:
                first_rows = first_rows.append_column(name, pa.repeat(value, len(first_rows)))
        return with_range_stored(first_rows, all_rows)


def _head_of(parts: Sequence[_Part], sampled: Sampler) -> pa.Table:
    """Each part adds its types, also once there are enough rows."""
    left = rows_in_head(parts[0].head(0).num_columns)
    heads = []
    for part in parts:
        heads.append(part.head(left, sampled))
        left -= len(heads[-1])
        first, own = (with_index_reset(head).column_names for head in (heads[0], heads[-1]))
        if set(own) != set(first):
            raise InvalidArgumentError(
                f"{part.path} has the columns {own}, but {parts[0].path} has {first}"
            )
    return _end_to_end(heads)


def _end_to_end(parts: Iterable[pa.Table]) -> pa.Table:
    tables = list(parts)
    if len(tables) == 1:
        return tables[0]
    schema = with_index_reset(tables[0]).schema
    columns = [_column_of(name, tables) for name in schema.names]
    fields = [
        field.with_type(column.type).with_nullable(True)
        for field, column in zip(schema, columns, strict=True)
    ]
    return pa.table(columns, schema=pa.schema(fields, schema.metadata))


def _column_of(name: str, parts: Sequence[pa.Table]) -> pa.ChunkedArray:
    """If no other type holds all of its parts, it is text, as it would be in a file of text."""
    with naming_errors(f"the column {name!r}, whose type differs between the files,"):
        column = joined([part[name] for part in parts])
        if column is None:
            column = joined([part[name].cast(pa.large_string()) for part in parts])
        return column
