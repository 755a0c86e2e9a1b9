"""Degrees, cores, triangles, spectra and similarity on slashdot: values and times by igraph's."""

import functools
import tempfile
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import igraph
import numpy as np
import numpy.typing as npt

import graphs
from contenders import build_igraph, run_edgewise, timed, versions
from tables import (
    ONE_THREAD,
    checked_difference,
    describe_machine,
    new_parser,
    one_core,
    print_header,
    print_row,
)

ALPHA = 0.004  # About half of what converges on slashdot.


@dataclass(frozen=True)
class Question:
    words: list[str]
    directed: bool
    call: Callable[[igraph.Graph], Any]  # Only this is timed.
    values: Callable[[igraph.Graph, Any], npt.ArrayLike] = lambda _, answer: answer


def in_order(_: igraph.Graph, clusters: igraph.VertexClustering) -> list[int]:
    numbers: dict[int, int] = {}
    return [numbers.setdefault(label, len(numbers)) for label in clusters.membership]


def triangles(graph: igraph.Graph, shares: list[float]) -> npt.ArrayLike:
    degree = np.array(graph.degree())
    return np.asarray(np.round(np.array(shares) * degree * (degree - 1) / 2))


def of_length_one(_: igraph.Graph, scores: list[float]) -> npt.ArrayLike:
    return np.asarray(np.divide(scores, np.linalg.norm(scores)))


def katz(graph: igraph.Graph, _: object) -> npt.ArrayLike:
    inward, scores = graph.get_adjacency_sparse().T, np.zeros(graph.vcount())
    for _ in range(200):
        scores = ALPHA * (inward @ scores) + 1
    return of_length_one(graph, scores.tolist())


def first_predecessors(graph: igraph.Graph, ids: list[str]) -> list[float]:
    depth = graph.distances(0)[0]
    nearer = (
        [u for u in graph.predecessors(v) if depth[u] < depth[v]] for v in range(graph.vcount())
    )
    return [float(ids[min(some)]) if some else -1 for some in nearer]


def questions(graph: graphs.Graph, scratch: Path) -> list[Question]:
    start, edges = graph.ids[0], graph.edges.tolist()
    (scratch / "home").write_text(f"{start} 1\n")
    return [
        Question(["degree"], False, lambda g: g.degree()),
        Question(["core-number"], False, lambda g: g.coreness()),
        Question(
            ["triangles"], False, lambda g: g.transitivity_local_undirected(mode="zero"), triangles
        ),
        Question(["strong-components"], True, lambda g: g.connected_components(), in_order),
        Question(["eigenvector"], False, lambda g: g.eigenvector_centrality(), of_length_one),
        Question(["eigenvector"], True, lambda g: g.eigenvector_centrality(), of_length_one),
        # igraph has no Katz centrality. This is the nearest that it has.
        Question(["katz", "--alpha", str(ALPHA)], True, lambda g: g.eigenvector_centrality(), katz),
        Question(
            ["hits"], True, lambda g: g.authority_score(), lambda _, a: np.array(a) / np.sum(a)
        ),
        Question(["jaccard"], False, lambda g: g.similarity_jaccard(pairs=edges, loops=False)),
        Question(
            ["pagerank", "--personalization", str(scratch / "home")],
            True,
            lambda g: g.personalized_pagerank(reset_vertices=0),
        ),
        Question(
            ["bfs", "--predecessors", "--source", start],
            True,
            lambda g: g.bfs(0),
            lambda g, _: first_predecessors(g, graph.ids),
        ),
    ]


def main() -> None:
    options = new_parser("everyday", __doc__).parse_args()
    warnings.simplefilter("ignore", RuntimeWarning)  # Of igraph, for a graph that is in pieces.
    print(f"{describe_machine()}; {versions()}; the best of {options.rounds} rounds.")
    print_header("Algorithm", "igraph (ms)", "Compute phase (ms)", "Speed-up", "Largest difference")
    with tempfile.TemporaryDirectory() as name, one_core():
        scratch = Path(name)
        rows = graphs.read_rows(graphs.Benchmark("slashdot").path(options.folder))
        rows = rows[rows[0] != rows[1]]  # The tools differ on what a loop counts for.
        plain = graphs.of_edges(scratch, "slashdot", rows[0], rows[1])
        kinds = [graphs.Benchmark(plain.name, way, ending=plain.ending) for way in (False, True)]
        read = [graphs.read(kind, scratch) for kind in kinds]
        for question in questions(read[False], scratch):
            algorithm, *flags = question.words
            kind, built = kinds[question.directed], build_igraph(read[question.directed])
            words = [str(kind.path(scratch)), *kind.flags(), *flags, *ONE_THREAD]
            ours, theirs = [], []
            for _ in range(options.rounds):
                ours.append(run_edgewise(options.program, words, algorithm))
                seconds, answer = timed(functools.partial(question.call, built))
                theirs.append(seconds)
            found = np.nan_to_num(ours[0].scores, nan=-1).tolist()
            right = np.asarray(question.values(built, answer)).tolist()
            compute = min(run.phases["compute"] for run in ours)
            print_row(
                " ".join(f"`{word}`" for word in [algorithm, kind.flags()[0], *flags[:1]]),
                f"{1000 * min(theirs):.1f}",
                f"{1000 * compute:.1f}",
                f"**{min(theirs) / compute:.1f}**",
                f"{checked_difference(algorithm, found, right):.0e}",
            )


if __name__ == "__main__":
    main()
