"""What a notebook shows of graphs and tables. It is all known in Python, so nothing is asked."""

import graphlib
from collections.abc import Iterator

from google.protobuf.message import Message

from edgewise._html import Markup, card, grid
from edgewise._ids import Ids
from edgewise._plan import Node, Origin, name_all
from edgewise.v1 import edgewise_pb2 as pb

_MOST_IDS = 3
_WEIGHTS = {
    pb.WEIGHT_KIND_NONE: "none",
    pb.WEIGHT_KIND_EXACT: "exact decimals",
    pb.WEIGHT_KIND_ROUNDED: "floating point",
}


def graph_summary(node: Node, own: pb.GraphInfo | None) -> str:
    """`own` is its size, if that is known yet."""
    stored, kept = node.origin.info, node.origin.kept
    columns = kept.labels() if kept else stored.edge_columns
    facts = {
        "Vertices": own.vertices if own else f"at most {stored.vertices:,}",
        "Edges": own.edges if own else f"at most {stored.edges:,}",
        "Direction": _direction_of(stored),
        "Weights": _WEIGHTS[stored.weights],
        "Kept columns": ", ".join(str(label) for label in columns if label != ""),
        "Kept of vertices": ", ".join(stored.vertex_columns),
        "Pending steps": _steps_to(node),
    }
    return card("Graph", f"part of {stored.name}" if node.inputs else stored.name, facts)


def table_summary(node: Node) -> str:
    facts = {
        "Graph": _in_a_line(node.origin),
        "Steps": _steps_to(node),
        "Usual columns": ", ".join(_columns_of(node)),
    }
    return card("Table", "that compute() or submit() will work out", facts)


def _direction_of(graph: pb.GraphInfo) -> str:
    return "directed" if graph.directed else "undirected"


def _in_a_line(origin: Origin) -> str:
    info = origin.info
    kind = _direction_of(info) + (", weighted" if info.weights != pb.WEIGHT_KIND_NONE else "")
    return f"{info.name}: {info.vertices:,} vertices, {info.edges:,} edges, {kind}"


def _columns_of(node: Node) -> list[str]:
    """As the algorithm declares them. Only its run settles which its options add or drop."""
    picked = None
    while not node.action.HasField("run_algorithm"):
        picked = node.action.pick_table.name or picked
        node = node.inputs[0]
    algorithm = node.origin.session.algorithms[node.action.run_algorithm.algorithm]
    others = (table.columns for table in algorithm.other_tables if table.name == picked)
    return list(next(others, ()) if picked else algorithm.columns)


def _steps_to(last: Node) -> Markup:
    names = name_all([last])
    in_order = graphlib.TopologicalSorter({node: node.inputs for node in names}).static_order()
    rows = [
        (names[node], ", ".join(names[one] for one in node.inputs), ", ".join(_options_of(node)))
        for node in in_order
        if node.inputs
    ]
    return grid(("Step", "Of", "Options"), rows)


def _options_of(node: Node) -> Iterator[str]:
    if not node.action.HasField("run_algorithm"):
        yield from _fields_of(node.action, node.origin.ids)
    for name, option in sorted(node.action.run_algorithm.options.items()):
        ((_, value),) = option.ListFields()
        if value is not False:
            yield f"{name.replace('-', '_')}={_text_of(value, node.origin.ids)}"


def _fields_of(message: Message, ids: Ids) -> Iterator[str]:
    for field, value in message.ListFields():
        if isinstance(value, Message) and not isinstance(value, pb.VertexList):
            yield from _fields_of(value, ids)
        else:
            yield f"{field.name}={_text_of(value, ids)}"


def _text_of(value: object, ids: Ids) -> str:
    match value:
        case pb.VertexList() if 0 < len(value.ids) <= _MOST_IDS:
            return " and ".join(map(ids.shown, value.ids))
        case pb.VertexList():
            return f"{len(value.ids):,} vertices"
        case pb.NumberValues():
            return str(list(value.values))
        case pb.SideTable():
            count = len(value.columns[0].text.values) if value.columns else 0
            return f"{count:,} row{'s' * (count != 1)}"
    return str(value)
