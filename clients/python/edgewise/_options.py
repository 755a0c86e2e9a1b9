"""The keyword arguments that several calls share."""

import os
from collections.abc import Callable, Hashable, Iterable, Mapping, Set
from typing import Any, Literal, TypedDict

from edgewise._errors import InvalidArgumentError

# A path or several; a DataFrame or an Arrow table; an adjacency matrix; a NetworkX graph; or rows
# of (source, target[, weight]). Not all of these have types, or need be installed.
Edges = str | os.PathLike[str] | Iterable[Any] | Any

# A DataFrame, a Series, a dict, rows as tuples, or the path of a file.
SideTable = str | os.PathLike[str] | Iterable[Any]

# "all" or True, or some labels. Of a file, also positions from 1.
KeepColumns = bool | str | Iterable[Hashable]


class FileOptions(TypedDict, total=False):
    """What the flags of these names are to `edgewise load`."""

    delimiter: str
    header: bool
    skip_lines: int
    comments: bool
    decimal_mark: str
    encoding: str
    id_type: Callable[[str], Hashable]  # Such as int. A file's ids are otherwise text.


class GraphOptions(FileOptions, total=False):
    """How edges make a graph."""

    directed: bool  # By default as the input says, or else not.
    weighted: bool
    multigraph: bool  # Keep repeated edges apart, instead of merging them.
    repeats: Literal["min", "max", "sum"]  # How their weights merge. Lengths keep the least.
    ids: Literal["exact", "loose"]  # Whether ids that look alike are two vertices, or one.
    format: str  # Of a frame or an array, "matrix", "edgelist" or "lines".
    zero_edges: bool  # Whether a 0 that a sparse matrix stores is an edge.
    source_column: Hashable  # A label. Of a file, also a position from 1.
    target_column: Hashable
    weight_column: Hashable  # Implies weighted. Of a NetworkX graph, the attribute.
    vertices: Iterable[Hashable]  # They come first, and need have no edges.
    keep_columns: KeepColumns  # So that a result can come back on the rows of the input.


def check_known(options: Mapping[str, object], kind: type) -> None:
    for name in options.keys() - kind.__annotations__.keys():
        raise TypeError(f"there is no option {name!r}")


def forbid(options: Mapping[str, object], kind: str, *names: str) -> None:
    for name in options.keys() & names:
        raise InvalidArgumentError(f"{name} does not go with {kind}")


def several(name: str, vertices: object) -> Iterable[Hashable]:
    """Refuses what would be taken for other vertices, or would lose its values."""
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


def subset(options: Mapping[str, object], kind: type) -> dict[str, Any]:
    """None stands for an option that is not given."""
    return {k: v for k, v in options.items() if k in kind.__annotations__ and v is not None}
