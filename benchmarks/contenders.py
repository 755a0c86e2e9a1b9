"""One timed run by each tool. Unless it says otherwise, that is of exact edge betweenness."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import graph_tool
import graph_tool.centrality
import igraph
import networkit
import rustworkx

from graphs import Graph

T = TypeVar("T")


@dataclass(frozen=True)
class Run:
    seconds: float
    scores: list[float]
    peak_megabytes: float = 0.0
    phases: dict[str, float] = field(default_factory=dict)
    report: dict[str, Any] = field(default_factory=dict)
    rows: list[str] = field(default_factory=list)  # Of the CSV. `scores` has their last cells.


def best(runs: list[Run]) -> float:
    return min(run.seconds for run in runs)


def timed(call: Callable[[], T]) -> tuple[float, T]:
    start = time.perf_counter()
    result = call()
    return time.perf_counter() - start, result


def versions() -> str:
    tools = {
        "igraph": igraph,
        "graph-tool": graph_tool,
        "NetworKit": networkit,
        "rustworkx": rustworkx,
    }
    return ", ".join(f"{name} {tool.__version__.split()[0]}" for name, tool in tools.items())


def build_igraph(graph: Graph) -> igraph.Graph:
    built = igraph.Graph(graph.vertex_count, graph.edges, directed=graph.directed)
    if graph.weights is not None:
        built.es["weight"] = graph.weights
    return built


def run_igraph(graph: Graph, sources: list[int] | None = None) -> Run:
    """Times the call alone."""
    built = build_igraph(graph)
    start = time.perf_counter()
    scores = built.edge_betweenness(directed=graph.directed, weights=graph.weights, sources=sources)
    return Run(time.perf_counter() - start, scores)


def run_graph_tool(graph: Graph, sources: list[int] | None = None) -> Run:
    """Times the call alone."""
    built = graph_tool.Graph(graph.vertex_count, directed=graph.directed)
    built.add_edge_list(graph.edges)
    weights = None
    if graph.weights is not None:
        weights = built.new_edge_property("double")
        weights.a = graph.weights  # The array is in the order that the edges were added.
    start = time.perf_counter()
    _, scores = graph_tool.centrality.betweenness(built, pivots=sources, weight=weights, norm=False)
    return Run(time.perf_counter() - start, scores.a.tolist())


def run_networkit(graph: Graph) -> Run:
    """Times the call alone."""
    built = networkit.Graph(graph.vertex_count, graph.weights is not None, graph.directed)
    edges = graph.edges.tolist()
    for (u, v), weight in zip(edges, graph.weights or [1.0] * len(edges), strict=True):
        built.addEdge(u, v, weight)
    built.indexEdges()
    start = time.perf_counter()
    scores = networkit.centrality.Betweenness(built, computeEdgeCentrality=True).run().edgeScores()
    seconds = time.perf_counter() - start
    per_pair = 1 if graph.directed else 2
    return Run(seconds, [scores[built.edgeId(u, v)] / per_pair for u, v in edges])


def run_rustworkx(graph: Graph) -> Run | None:
    """Times the call alone. It has no weights."""
    if graph.weights is not None:
        return None
    built = rustworkx.PyDiGraph() if graph.directed else rustworkx.PyGraph()
    built.add_nodes_from(range(graph.vertex_count))
    edges = built.add_edges_from_no_data([(u, v) for u, v in graph.edges.tolist()])
    start = time.perf_counter()
    scores = rustworkx.edge_betweenness_centrality(
        built, normalized=False, parallel_threshold=graph.vertex_count + 1
    )
    return Run(time.perf_counter() - start, [scores[edge] for edge in edges])


def run_edgewise(
    program: Path, arguments: list[str], algorithm: str = "edge-betweenness", simd: str = ""
) -> Run:
    """Times the whole process: starting, reading the file, the cluster, and writing the CSV."""
    with tempfile.TemporaryDirectory() as folder:
        result, peak, report = (Path(folder, name) for name in ("result", "peak", "report"))
        # A child of this large process would be charged its memory, so GNU time stands between.
        measured = ["time", "--format=%M", f"--output={peak}", str(program)]
        with result.open("w") as out:
            start = time.perf_counter()
            subprocess.run(
                [*measured, "run", algorithm, "--quiet", "--report", str(report), *arguments],
                stdout=out,
                env=os.environ | ({"EDGEWISE_INSTRUCTION_SET": simd} if simd else {}),
                check=True,
            )
            seconds = time.perf_counter() - start
        rows = result.read_text().splitlines()[1:]
        scores = [float(row.rpartition(",")[2] or "nan") for row in rows]
        said = json.loads(report.read_text())
        return Run(seconds, scores, int(peak.read_text()) * 1024 / 1e6, said["seconds"], said, rows)
