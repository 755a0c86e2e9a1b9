"""The keyword arguments that several calls share."""

import os
from collections.abc import Callable, Hashable, Iterable, Mapping, Set
from typing import Any, Literal, Protocol, TypedDict, get_args

import pandas as pd

from edgewise._arrow import collected, columns_of, is_arrow
from edgewise._errors import InvalidArgumentError

# A path or several; a DataFrame or an Arrow table; an adjacency matrix; a NetworkX graph; or rows
# of (source, target[, weight]). Not all of these have types, or need be installed.
Edges = str | os.PathLike[str] | Iterable[Any] | Any


class ArrowStream(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


class LazyFrame(Protocol):
    def collect(self) -> object: ...


# A DataFrame, an Arrow table, a Series, a dict, rows as tuples, or the path of a file.
SideTable = str | os.PathLike[str] | Iterable[Any] | ArrowStream | LazyFrame

# Their ids, or an Arrow table that has just those.
Vertices = Iterable[Hashable] | ArrowStream | LazyFrame

Output = Literal["pandas", "arrow"]

# "all" or True, or some labels. Of a file, also positions from 1.
KeepColumns = bool | str | Iterable[Hashable]


class FileOptions(TypedDict, total=False):
    """How to read files of text, as the flags of these names tell `edgewise load`.

    Attributes:
        delimiter: What separates the cells. By default, the one that splits the first rows evenly.
        header: Whether the first row names the columns, where the file leaves that in doubt.
        skip_lines: How many lines to leave out at the start.
        comments: Whether every line that starts with `#` or `%` is a comment, or none is.
        decimal_mark: That of the weights, "point" or "comma".
        encoding: Of text that is not UTF-8, and has no byte order mark.
        id_type: Turns the text of an id into the id of a result, as `int` does.
    """

    delimiter: str
    header: bool
    skip_lines: int
    comments: bool
    decimal_mark: str
    encoding: str
    id_type: Callable[[str], Hashable]


class GraphOptions(FileOptions, total=False):
    """How edges make a graph. The keys for files of text are inherited.

    Attributes:
        directed: By default as the input says, or else not.
        weighted: Use the column `weight`, or else the only other column of numbers.
        multigraph: Keep repeated edges apart, instead of merging them.
        repeats: How the weights of repeated edges merge. Without it, lengths keep the least.
        ids: Whether ids that look alike are two vertices ("exact"), or one ("loose").
        format: Of a file, such as "graphml", "parquet" or "arrow". Of a table or an array,
            "matrix", "edgelist" or "lines".
        zero_edges: Whether a 0 that a sparse matrix stores is an edge.
        source_column: A label. Of a file of text, also a position from 1.
        target_column: Likewise.
        weight_column: Likewise; it implies `weighted`. Of a NetworkX graph, the attribute.
        vertices: They come first, and need have no edges.
        keep_columns: "all" or some labels, so that a result can come on the rows of the input.
    """

    directed: bool
    weighted: bool
    multigraph: bool
    repeats: Literal["min", "max", "sum"]
    ids: Literal["exact", "loose"]
    format: str
    zero_edges: bool
    source_column: Hashable
    target_column: Hashable
    weight_column: Hashable
    vertices: Vertices
    keep_columns: KeepColumns


def check_output(output: str) -> None:
    if output not in get_args(Output):
        raise InvalidArgumentError(f'output is "pandas" or "arrow", not {output!r}')


def check_known(options: Mapping[str, object], kind: type) -> None:
    for name in options.keys() - kind.__annotations__.keys():
        raise TypeError(f"there is no option {name!r}")


def forbid(options: Mapping[str, object], kind: str, *names: str) -> None:
    for name in options.keys() & names:
        raise InvalidArgumentError(f"{name} does not go with {kind}")


def several(name: str, vertices: object) -> Iterable[Hashable]:
    """Refuses what would be taken for other vertices, or would lose its values."""
    if is_arrow(vertices := collected(vertices)):
        vertices = _only_column(name, columns_of(vertices))
    if isinstance(vertices, str | bytes) or not isinstance(vertices, Iterable):
        raise TypeError(f"{name} takes several vertices, such as [{vertices!r}]")
    # The nodes of a NetworkX graph are both a mapping and a set.
    is_table = isinstance(vertices, Mapping) and not isinstance(vertices, Set)
    if is_table or hasattr(vertices, "columns"):
        raise InvalidArgumentError(
            f"{name} takes vertices without weights, not a {type(vertices).__name__}; "
            "pass a list of their ids"
        )
    return vertices


def _only_column(name: str, table: pd.DataFrame) -> list[Hashable]:
    if table.shape[1] != 1:
        raise InvalidArgumentError(
            f"{name} takes vertices without weights, not {table.shape[1]} columns; "
            "pass the column of their ids"
        )
    if (missing := table.iloc[:, 0].isna()).any():
        raise InvalidArgumentError(f"row {missing.argmax()} of {name} has no vertex")
    return table.iloc[:, 0].tolist()


def subset(options: Mapping[str, object], kind: type) -> dict[str, Any]:
    """None stands for an option that is not given."""
    return {k: v for k, v in options.items() if k in kind.__annotations__ and v is not None}
