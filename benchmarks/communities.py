"""Leiden and label propagation against igraph's, and Girvan-Newman against one run of scores."""

import random
import statistics
import sys
import tempfile
from pathlib import Path

import igraph

import graphs
from contenders import Run, best, build_igraph, run_edgewise, timed, versions
from tables import ONE_THREAD, describe_machine, new_parser, one_core, print_header, print_row


def checked_modularity(graph: igraph.Graph, run: Run) -> float:
    """As igraph finds it for our communities. Exits unless the report agrees."""
    numbers: dict[float, int] = {}
    found = graph.modularity([numbers.setdefault(label, len(numbers)) for label in run.scores])
    if not abs(found - run.report["modularity"]) < 1e-9:
        sys.exit(f"the report has a modularity of {run.report['modularity']}, and igraph {found}")
    return float(found)


def compare(program: Path, benchmark: graphs.Benchmark, folder: Path, rounds: int) -> None:
    built = build_igraph(graphs.read(benchmark, folder))
    words = [str(benchmark.path(folder)), *benchmark.flags(), *ONE_THREAD]
    peers = {
        "leiden": lambda: built.community_leiden("modularity"),
        "label-propagation": built.community_label_propagation,
    }
    for algorithm, call in peers.items():
        ours, theirs = [], []
        for seed in range(rounds):
            ours.append(run_edgewise(program, [*words, "--seed", str(seed)], algorithm))
            random.seed(seed)
            theirs.append(timed(call))
        their_time = min(seconds for seconds, _ in theirs)
        compute = min(run.phases["compute"] for run in ours)
        print_row(
            f"`{benchmark.name}`",
            f"`{algorithm}`",
            f"{statistics.mean(found.modularity for _, found in theirs):.4f}",
            f"{statistics.mean(checked_modularity(built, run) for run in ours):.4f}",
            f"{their_time:.3f}",
            f"{compute:.3f}",
            f"**{their_time / compute:.1f}**",
        )


def divide(program: Path, benchmark: graphs.Benchmark, folder: Path, rounds: int) -> None:
    words = [str(benchmark.path(folder)), *benchmark.flags(), *ONE_THREAD]
    once = best([run_edgewise(program, words) for _ in range(rounds)])
    whole = [run_edgewise(program, words, "girvan-newman") for _ in range(rounds)]
    modularity = checked_modularity(build_igraph(graphs.read(benchmark, folder)), whole[0])
    times = (f"{once:.3f}", f"{best(whole):.2f}", f"**{best(whole) / once:.0f}**")
    print_row(f"`{benchmark.name}`", f"{modularity:.4f}", *times)


def main() -> None:
    options = new_parser("communities", __doc__).parse_args()
    program, folder, rounds = options.program, options.folder, options.rounds
    print(f"{describe_machine()}; {versions()}; of {rounds} seeds, the mean and the best time.")
    with tempfile.TemporaryDirectory() as name, one_core():
        print_header("Graph", "Modularity", "`edge-betweenness` (s)", "`girvan-newman` (s)", "Runs")
        divide(program, graphs.Benchmark("power"), folder, rounds)

        times = ("igraph (s)", "Compute phase (s)", "Speed-up")
        print_header("Graph", "Algorithm", "igraph's modularity", "Ours", *times)
        for graph in ("facebook", "astro-ph", "pgp", "power", "slashdot"):
            compare(program, graphs.Benchmark(graph), folder, rounds)
        rmat = graphs.generate(program, Path(name), "rmat-20", "rmat", "--scale", "20")
        compare(program, rmat, Path(name), 1)


if __name__ == "__main__":
    main()
