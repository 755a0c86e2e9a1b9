"""Estimates with a guarantee: against KADABRA and the exact run, and where that is too long."""

import sys
import tempfile
from pathlib import Path

import networkit
import numpy as np
import numpy.typing as npt

import graphs
from contenders import Run, best, run_edgewise, timed, versions
from tables import ONE_THREAD, describe_machine, new_parser, one_core, print_header, print_row


def bounded(run: Run) -> npt.NDArray[np.float64]:
    """A row of the score, the lower bound and the upper for each of the table's."""
    return np.array([row.split(",")[-3:] for row in run.rows], dtype=float)


def checked_error(estimate: Run, exact: Run) -> float:
    score, lower, upper = bounded(estimate).T
    if not np.all((lower <= exact.scores) & (exact.scores <= upper)):
        sys.exit("an exact score lies outside its bounds")
    return float(np.abs(score - exact.scores).max())


def against_kadabra(program: Path, folder: Path, rounds: int) -> None:
    benchmark, error = graphs.Benchmark("slashdot"), 0.001
    graph = graphs.read(benchmark, folder)
    built = networkit.Graph(graph.vertex_count)
    for u, v in graph.edges.tolist():
        if u != v:
            built.addEdge(u, v)
    words = [str(benchmark.path(folder)), *benchmark.flags(), "--normalized", *ONE_THREAD]
    ours, theirs = [], []
    for _ in range(rounds):
        ours.append(run_edgewise(program, [*words, "--error", str(error)], "betweenness"))
        theirs.append(timed(networkit.centrality.KadabraBetweenness(built, error, 0.05).run)[0])
    exact = run_edgewise(program, words, "betweenness")
    print_header("KADABRA (s)", "edgewise (s)", "Speed-up", "Pairs", "Largest error", "Exact (s)")
    print_row(
        f"{min(theirs):.1f}",
        f"{best(ours):.2f}",
        f"**{min(theirs) / best(ours):.1f}**",
        f"{ours[0].report['pairs_drawn']:,.0f}",
        f"{checked_error(ours[0], exact):.5f}",
        f"{exact.seconds:.1f}",
    )


def against_exact(program: Path, benchmark: graphs.Benchmark, folder: Path, rounds: int) -> None:
    """Asks for ever less error, until the exact run is taken. The worst lies about there."""
    words = [str(benchmark.path(folder)), *benchmark.flags(), "--normalized", *ONE_THREAD]
    worst = []
    for algorithm in ("edge-betweenness", "betweenness"):
        exact = [run_edgewise(program, words, algorithm) for _ in range(rounds)]
        for promise in (["--error"], ["--top", "10", "--relative-error"]):
            ratios = []
            for error in 0.5 / 1.5 ** np.arange(40):
                asked = [*words, *promise, str(error)]
                runs = [run_edgewise(program, asked, algorithm) for _ in range(rounds)]
                ratios.append(best(runs) / best(exact))
                if promise == ["--error"]:
                    checked_error(runs[0], exact[0])
                if runs[0].report["pairs_drawn"] == 0:
                    break
            worst.append(f"{max(ratios):.2f}")
    print_row(benchmark.title(), f"{best(exact):.2f}", *worst)


def top_of_a_large_graph(program: Path, scratch: Path) -> None:
    rmat = graphs.generate(program, scratch, "rmat-20", "rmat", "--scale", "20")
    words = [str(rmat.path(scratch)), *rmat.flags()]
    run = run_edgewise(program, [*words, "--top", "100", "--relative-error", "0.2"])
    print_header("Top 100 of `rmat-20` (s)", "Pairs", "Peak (MB)")
    figures = (run.seconds, run.report["pairs_drawn"], run.peak_megabytes)
    print_row(*(f"{figure:,.0f}" for figure in figures))


def main() -> None:
    options = new_parser("estimates", __doc__).parse_args()
    program, folder, rounds = options.program, options.folder, options.rounds
    print(f"{describe_machine()}; {versions()}; the best of {rounds} rounds.")
    with one_core():
        against_kadabra(program, folder, rounds)
        kinds = ("Edges, `--error`", "Edges, top", "Vertices, `--error`", "Vertices, top")
        print_header("Graph", "Exact (s)", *kinds)
        for benchmark in graphs.BENCHMARK_SET:
            against_exact(program, benchmark, folder, rounds)
    with tempfile.TemporaryDirectory() as name:
        top_of_a_large_graph(program, Path(name))


if __name__ == "__main__":
    main()
