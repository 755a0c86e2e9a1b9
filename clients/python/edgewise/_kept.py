"""Results that go back onto the caller's own rows."""

import dataclasses
from collections.abc import Collection, Hashable, Iterable
from typing import Any, TypeGuard, cast

import pandas as pd
import pyarrow as pa

from edgewise._arrow import Source
from edgewise._arrow_types import array_of, frame_of_table, values_at
from edgewise._errors import InvalidArgumentError
from edgewise._index import index_fields, is_unnamed_level, with_index
from edgewise._lines import geometry_of
from edgewise._options import KeepColumns


def listed(wanted: KeepColumns) -> list[Hashable] | None:
    """None stands for all."""
    if wanted is True or (isinstance(wanted, str) and wanted == "all"):
        return None
    return [wanted] if isinstance(wanted, str) or not isinstance(wanted, Iterable) else list(wanted)


def names_for_engine(wanted: KeepColumns) -> list[str]:
    labels = listed(wanted)
    return ["all"] if labels is None else list(map(str, labels))


def is_asked(wanted: KeepColumns | None) -> TypeGuard[KeepColumns]:
    return wanted is not None and wanted is not False


@dataclasses.dataclass(frozen=True)
class KeptFrame:
    """It never leaves Python, so its index, types and geometry stay as they are."""

    frame: pd.DataFrame

    def labels(self) -> list[Hashable]:
        return list(with_index(self.frame.iloc[:0]).columns)

    def only(self, wanted: KeepColumns) -> "KeptFrame":
        labels = listed(wanted)
        if labels is None:
            return KeptFrame(self.frame.copy(deep=False))
        _check_known(labels, [*self.frame.columns, *self.frame.index.names])
        labels = [*labels, geometry_of(self.frame)]
        return KeptFrame(self.frame[[one for one in dict.fromkeys(labels) if one in self.frame]])

    def as_frame(self) -> pd.DataFrame:
        return self.frame

    def as_arrow(self) -> pa.Table:
        """An index that only counts the rows is left out."""
        index = self.frame.index
        only_counts = index.name is None and isinstance(index, pd.RangeIndex)
        frame = self.frame if only_counts else with_index(self.frame)
        tables = [_table_of(str(name) or "index", column) for name, column in frame.items()]
        fields = [table.field(0) for table in tables]
        return pa.table([table.column(0) for table in tables], schema=pa.schema(fields))


@dataclasses.dataclass(frozen=True)
class KeptTable:
    """It stays in Arrow, so that a result in Arrow has the very types of the input."""

    source: Source

    def labels(self) -> list[Hashable]:
        return [name for name in self.source.head.column_names if not is_unnamed_level(name)]

    def only(self, wanted: KeepColumns) -> "KeptTable":
        labels = listed(wanted)
        if labels is None:
            return KeptTable(Source.of(self.source.read_all()))
        names = list(map(str, labels))
        _check_known(names, self.labels())
        names = list(dict.fromkeys([*index_fields(self.source.head.schema), *names]))
        table = self.source.read(names)
        places = [at for name in names for at in table.schema.get_all_field_indices(name)]
        return KeptTable(Source.of(table.select(places)))

    def as_frame(self) -> pd.DataFrame:
        return frame_of_table(self.source.read_all())

    def as_arrow(self) -> pa.Table:
        """Without the notes of pandas, which would not hold for a choice of the rows."""
        table = self.source.read_all()
        metadata = dict(table.schema.metadata or {})
        metadata.pop(b"pandas", None)
        names = ["index" if name == "__index_level_0__" else name for name in table.column_names]
        return table.rename_columns(names).replace_schema_metadata(metadata)


Kept = KeptFrame | KeptTable


def frame_with_scores(kept: Kept, scores: pd.DataFrame) -> pd.DataFrame:
    """The first column of `scores` has the numbers of the rows."""
    _check_are_of_edges(scores.columns)
    own, numbers = kept.as_frame(), scores.iloc[:, 0].to_numpy()
    # A table of Arrow's without columns has no rows either.
    frame = own.iloc[numbers].copy() if len(own) else own.reindex(numbers)
    for name, column in list(scores.items())[1:]:
        frame[_free_name(str(name), frame.columns)] = column.array
    return frame


def table_with_scores(kept: Kept, scores: pa.Table) -> pa.Table:
    """The first column of `scores` has the numbers of the rows."""
    _check_are_of_edges(scores.column_names)
    own = kept.as_arrow()
    fields = list(own.schema)
    for field in list(scores.schema)[1:]:
        fields.append(field.with_name(_free_name(field.name, [one.name for one in fields])))
    columns = [values_at(column, scores.column(0)) for column in own.columns]
    return pa.table(columns + scores.columns[1:], schema=pa.schema(fields, own.schema.metadata))


def _check_known(labels: Iterable[Hashable], known: list[Hashable]) -> None:
    for label in labels:
        if label not in known:
            raise InvalidArgumentError(f"there is no column {label!r} to keep among {known}")


def _check_are_of_edges(names: Collection[str]) -> None:
    if "vertex" in names:
        raise InvalidArgumentError("the scores are of vertices, and the frame's rows are edges")


def _free_name(name: str, taken: Collection[str]) -> str:
    free, number = name, 1
    while free in taken:
        free = f"{name}_{(number := number + 1)}"
    return free


def _table_of(name: str, column: "pd.Series[Any]") -> pa.Table:
    """Objects of several types, as OSMnx has names beside lists of names, become text."""
    if column.dtype.name == "geometry":
        shapes = cast(Any, column).reset_index(drop=True).to_frame(name).set_geometry(name)
        return pa.table(shapes.to_arrow(index=False))
    try:
        return pa.table({name: array_of(column)})
    except ValueError:
        return pa.table({name: array_of(column.map(str, na_action="ignore"))})
