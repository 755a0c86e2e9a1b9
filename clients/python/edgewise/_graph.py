"""Graphs on a cluster, and subgraphs that are yet to be worked out."""

from __future__ import annotations

from edgewise._errors import InvalidArgumentError
from edgewise._future import Future
from edgewise._methods import Algorithms
from edgewise._options import Vertices
from edgewise._plan import Node, Origin, plan, submit
from edgewise._step_summaries import graph_summary
from edgewise._table import Table
from edgewise._values import value_of, vertex_list
from edgewise.v1 import edgewise_pb2 as pb


class Graph(Algorithms):
    """A graph on a cluster, or a subgraph that is yet to be worked out.

    `Client.graph` makes it. Each method only adds a step, but for `info` and `persist`.
    """

    def __init__(self, made_of: Origin | Node) -> None:
        self._info: pb.GraphInfo | None = None
        if isinstance(made_of, Origin):
            self._info = made_of.info
            stored = pb.Step(stored_graph=pb.StoredGraph(name=made_of.info.name))
            made_of = Node(made_of, "graph", stored)
        self._node = made_of
        self._origin = made_of.origin

    @property
    def stored(self) -> pb.GraphInfo:
        """The name, size and kind of the stored graph that this is, or is a part of."""
        return self._origin.info

    def __repr__(self) -> str:
        part = f"{self._node.kind} of " if self._node.inputs else ""
        info = self._info
        size = f"{info.vertices:,} vertices, {info.edges:,} edges" if info else "not computed yet"
        return f"<Graph: {part}{self.stored.name!r}, {size}>"

    def _repr_html_(self) -> str:
        return graph_summary(self._node, self._info)

    def info(self, *, progress: bool | None = None) -> pb.GraphInfo:
        """Its own size and kind. For a subgraph, the first call runs the steps that choose it."""
        return self._info or self._work_out(progress)[1]

    def persist(
        self, name: str | None = None, *, replace: bool = False, progress: bool | None = None
    ) -> Graph:
        """Runs the steps that choose this subgraph, and stores it, so that they never run again.

        Without a name, the cluster keeps it for as long as Python does.
        """
        if not self._node.inputs:
            return (
                self.induced_subgraph([], invert=True).persist(name, replace=replace)
                if name
                else self
            )
        job, info = self._work_out(progress)
        session = self._origin.session
        kept = session.connection.keep_graph(job, info.name, name or "", replace)
        return Graph(Origin.of(session, kept, self._origin.ids, is_temporary=not name))

    def run(self, algorithm: str, /, **options: object) -> Table:
        """Any algorithm of the cluster, by the name that `edgewise algorithms` lists."""
        declared = self._origin.session.options_of(algorithm)
        values = {}
        for keyword, value in options.items():
            name = keyword.replace("_", "-")
            if value is None:
                continue
            if name not in declared:
                raise InvalidArgumentError(f"{algorithm} has no option {keyword!r}")
            values[name] = value_of(declared[name], value, self._origin.ids)
        action = pb.Step(run_algorithm=pb.RunAlgorithm(algorithm=algorithm, options=values))
        return Table(self._node.then(algorithm, action))

    def largest_component(self) -> Graph:
        """The weak component with the most vertices."""
        action = pb.Step(largest_component=pb.LargestComponent())
        return Graph(self._node.then("largest-component", action))

    def filter_edges(
        self,
        edges: Table,
        *,
        at_least: float | None = None,
        at_most: float | None = None,
        by: str | None = None,
        invert: bool = False,
    ) -> Graph:
        """All vertices, and the edges whose column `by` is within the bounds; or all others."""
        if not isinstance(edges, Table):
            raise TypeError(
                "filter_edges takes a table, such as graph.edge_betweenness().top(10), not a "
                f"{type(edges).__name__}; to leave out listed edges, give an algorithm without=..."
            )
        choice = pb.Choice(at_least=at_least, at_most=at_most, by=by, invert=invert)
        action = pb.Step(filter_edges=pb.FilterEdges(choice=choice))
        return Graph(self._node.then("filter-edges", action, edges._node))

    def induced_subgraph(
        self,
        vertices: Table | Vertices,
        *,
        at_least: float | None = None,
        at_most: float | None = None,
        by: str | None = None,
        invert: bool = False,
    ) -> Graph:
        """The listed vertices, or those that a table has within the bounds, with their edges."""
        choice = pb.Choice(at_least=at_least, at_most=at_most, by=by, invert=invert)
        action = pb.Step(induced_subgraph=pb.InducedSubgraph(choice=choice))
        if isinstance(vertices, Table):
            return Graph(self._node.then("induced-subgraph", action, vertices._node))
        listed = vertex_list("induced_subgraph", vertices, self._origin.ids)
        action.induced_subgraph.vertices.CopyFrom(listed)
        return Graph(self._node.then("induced-subgraph", action))

    def _work_out(self, progress: bool | None) -> tuple[str, pb.GraphInfo]:
        """Returns the job that has the subgraph, and its size under the name of its step."""
        session = self._origin.session
        job, (step,) = plan([self._node], are_graphs=True)
        future = Future(session, submit(session, job, [self._node]), "", self._origin.ids)
        with future._abandoned_on_interrupt():
            future._wait_for_success(None, progress)
        self._info = next(info for info in future.report().graphs if info.name == step)
        return future.id, self._info
