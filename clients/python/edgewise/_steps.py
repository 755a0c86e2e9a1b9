"""Graphs and tables that are yet to be computed. Each method only adds a step."""

from __future__ import annotations

import dataclasses
import numbers
import operator
from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from edgewise._algorithms import Algorithms
from edgewise._errors import InvalidArgumentError
from edgewise._ids import Ids
from edgewise._options import several
from edgewise._plan import Node
from edgewise.v1 import edgewise_pb2 as pb

if TYPE_CHECKING:
    from edgewise._client import Client
    from edgewise._future import Future


@dataclasses.dataclass(frozen=True, eq=False)
class Origin:
    """The stored graph that steps go back to. A temporary one lasts as long as this does."""

    client: Client
    info: pb.GraphInfo
    ids: Ids


class Graph(Algorithms):
    """A graph on a cluster, or a subgraph of one. `Client.graph` makes it."""

    def __init__(self, origin: Origin, node: Node | None = None) -> None:
        self._origin = origin
        stored = pb.Step(stored_graph=pb.StoredGraph(name=origin.info.name))
        self._node = node or Node("graph", stored)

    @property
    def stored(self) -> pb.GraphInfo:
        """The name, size and kind of the stored graph that this is, or is a part of."""
        return self._origin.info

    def __repr__(self) -> str:
        info = self.stored
        part = f"{self._node.kind} of " if self._node.inputs else ""
        return f"<Graph: {part}{info.name!r}, {info.vertices:,} vertices, {info.edges:,} edges>"

    def run(self, algorithm: str, /, **options: object) -> Table:
        """Any algorithm of the cluster, by the name that `edgewise algorithms` lists."""
        types = self._origin.client._options_of(algorithm)
        values, vertices = {}, {}
        for keyword, value in options.items():
            name = keyword.replace("_", "-")
            if value is None:
                continue
            if name not in types:
                raise InvalidArgumentError(f"{algorithm} has no option {keyword!r}")
            if types[name] in (pb.OPTION_TYPE_VERTEX, pb.OPTION_TYPE_VERTICES):
                is_one = types[name] == pb.OPTION_TYPE_VERTEX
                vertices[name] = self._texts_of(keyword, [value] if is_one else value)
                values[name] = pb.OptionValue(vertices=pb.VertexList())
            else:
                values[name] = _value_of(keyword, types[name], value)
        action = pb.Step(run_algorithm=pb.RunAlgorithm(algorithm=algorithm, options=values))
        return Table(self._origin, Node(algorithm, action, (self._node,), vertices))

    def largest_component(self) -> Graph:
        """The weak component with the most vertices."""
        action = pb.Step(largest_component=pb.LargestComponent())
        return Graph(self._origin, Node("largest-component", action, (self._node,)))

    def filter_edges(
        self,
        edges: Table,
        *,
        at_least: float | None = None,
        at_most: float | None = None,
        invert: bool = False,
    ) -> Graph:
        """All vertices, and the edges that the table has within the bounds; or all other edges."""
        if not isinstance(edges, Table):
            raise TypeError(
                "filter_edges takes a table, such as graph.edge_betweenness().top(10), not a "
                f"{type(edges).__name__}; to leave out listed edges, drop them before the upload"
            )
        choice = pb.Choice(at_least=at_least, at_most=at_most, invert=invert)
        action = pb.Step(filter_edges=pb.FilterEdges(choice=choice))
        return Graph(self._origin, Node("filter-edges", action, (self._node, edges._node)))

    def induced_subgraph(
        self,
        vertices: Table | Iterable[Hashable],
        *,
        at_least: float | None = None,
        at_most: float | None = None,
        invert: bool = False,
    ) -> Graph:
        """The listed vertices, or those that a table has within the bounds, with their edges."""
        choice = pb.Choice(at_least=at_least, at_most=at_most, invert=invert)
        action = pb.Step(induced_subgraph=pb.InducedSubgraph(choice=choice))
        if isinstance(vertices, Table):
            node = Node("induced-subgraph", action, (self._node, vertices._node))
        else:
            listed = {"vertices": self._texts_of("induced_subgraph", vertices)}
            node = Node("induced-subgraph", action, (self._node,), listed)
        return Graph(self._origin, node)

    def _texts_of(self, name: str, vertices: Any) -> list[str]:
        return [self._origin.ids.text_of(vertex) for vertex in several(name, vertices)]


class Table:
    """A row for each edge or vertex."""

    def __init__(self, origin: Origin, node: Node) -> None:
        self._origin = origin
        self._node = node

    def __repr__(self) -> str:
        return f"<Table: {self._node.kind} of {self._origin.info.name!r}>"

    def top(self, count: int) -> Table:
        """The highest rows, highest first."""
        if operator.index(count) < 1:
            raise InvalidArgumentError(f"top takes a count of at least 1, not {count}")
        action = pb.Step(top_rows=pb.TopRows(count=count))
        return Table(self._origin, Node("top", action, (self._node,)))

    def submit(self) -> Future:
        """Starts the job, and does not wait for it."""
        return self._origin.client.compute(self)

    def compute(self, *, progress: bool | None = None) -> pd.DataFrame:
        """Runs the job. Ctrl-C cancels it. By default, a terminal or notebook gets a bar."""
        future = self.submit()
        try:
            return future.result(progress=progress)
        except KeyboardInterrupt:
            future._abandon()
            raise

    def explain(self, *, dot: bool = False) -> str:
        """The tasks that the job would run as; with `dot`, for Graphviz."""
        return self._origin.client._explain(self._node, dot)


def _value_of(keyword: str, kind: int, value: object) -> pb.OptionValue:
    is_flag = isinstance(value, bool | np.bool_)
    if kind == pb.OPTION_TYPE_FLAG and is_flag:
        return pb.OptionValue(flag=bool(value))
    if kind == pb.OPTION_TYPE_INTEGER and isinstance(value, numbers.Integral) and not is_flag:
        return pb.OptionValue(integer=int(value))
    if kind == pb.OPTION_TYPE_NUMBER and isinstance(value, numbers.Real) and not is_flag:
        return pb.OptionValue(number=float(value))
    wanted: dict[int, str] = {pb.OPTION_TYPE_FLAG: "a bool", pb.OPTION_TYPE_INTEGER: "an int"}
    raise TypeError(f"{keyword} takes {wanted.get(kind, 'a float')}, not {value!r}")
