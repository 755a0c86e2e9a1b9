"""Exact edge betweenness against other tools.

The tools take turns within each round, so that all see the same machine, and each is given its
best round. Only ratios from one run mean anything.
"""

import argparse
import multiprocessing
import statistics
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import graphs
from contenders import (
    Run,
    best,
    run_edgewise,
    run_graph_tool,
    run_igraph,
    run_networkit,
    run_rustworkx,
    versions,
)
from tables import (
    ONE_THREAD,
    checked_difference,
    describe_machine,
    new_parser,
    one_core,
    print_header,
    print_row,
)

Peer = Callable[[graphs.Graph], Run | None]
PEERS: dict[str, Peer] = {"igraph": run_igraph, "graph-tool": run_graph_tool}
SLOWER_PEERS: dict[str, Peer] = {"NetworKit": run_networkit, "rustworkx": run_rustworkx}
SUMMARIES: dict[str, Callable[[Sequence[float]], float]] = {
    "Geometric mean": statistics.geometric_mean,
    "Median": statistics.median,
    "Least": min,
}
# A peer that has had so many seconds on a graph gets no further round: the noise has averaged out.
AMPLE_SECONDS = 8


def run_for(seconds: float, peer: Peer, graph: graphs.Graph) -> list[Run] | str:
    """Its run, or else what the table is to say."""
    with multiprocessing.get_context("fork").Pool(1) as pool:
        try:
            run = pool.apply_async(peer, [graph]).get(seconds + 1)  # With time to build the graph.
        except multiprocessing.TimeoutError:
            return f"over {seconds:.0f}"
    return [run] if run else "no weights"


def compare(options: argparse.Namespace, benchmark: graphs.Benchmark) -> list[float]:
    """Prints the graph's row, and returns its speed-ups: as it runs, and with AVX2 forced."""
    program, folder = options.program, options.folder
    graph = graphs.read(benchmark, folder)
    arguments = [str(benchmark.path(folder)), *benchmark.flags(), *ONE_THREAD]
    ours: dict[str, list[Run]] = {"": [], "AVX2": []}
    theirs: dict[str, list[Run]] = {name: [] for name in PEERS}
    for _ in range(options.rounds):
        for simd, runs in ours.items():
            runs.append(run_edgewise(program, arguments, simd=simd))
        for name, run_peer in PEERS.items():
            if sum(run.seconds for run in theirs[name]) < AMPLE_SECONDS and (
                run := run_peer(graph)
            ):
                theirs[name].append(run)

    scores = ours[""][0].scores
    if ours["AVX2"][0].scores != scores:
        sys.exit(f"{benchmark.name}: the scores differ on AVX2")
    patience = max(options.patience, min(map(best, theirs.values())))
    cells = [*theirs.values(), *(run_for(patience, peer, graph) for peer in SLOWER_PEERS.values())]
    ran = [runs for runs in cells if isinstance(runs, list)]
    difference = max(checked_difference(benchmark.name, scores, runs[0].scores) for runs in ran)
    speed_ups = [min(map(best, ran)) / best(runs) for runs in ours.values()]
    print_row(
        benchmark.title(),
        f"{graph.vertex_count:,}",
        f"{len(graph.edges):,}",
        *(cell if isinstance(cell, str) else f"{best(cell):.2f}" for cell in cells),
        f"{best(ours['']):.3f}",
        *(f"**{speed_up:.1f}**" for speed_up in speed_ups),
        f"{difference:.0e}",
    )
    return speed_ups


def report_peers(options: argparse.Namespace, chosen: list[graphs.Benchmark]) -> None:
    tools = [f"{name} (s)" for name in [*PEERS, *SLOWER_PEERS, "edgewise"]]
    results = ("Speed-up", "With AVX2 forced", "Largest difference")
    print_header("Graph", "Vertices", "Edges", *tools, *results)
    with one_core():
        rows = [compare(options, benchmark) for benchmark in chosen]
    for title, summary in SUMMARIES.items():
        cells = [f"**{summary(column):.1f}**" for column in zip(*rows, strict=True)]
        print_row(title, *[""] * (2 + len(tools)), *cells, "")


def report_latency(program: Path) -> None:
    with tempfile.NamedTemporaryFile("w") as ring:
        ring.writelines(f"{v} {(v + 1) % 100}\n" for v in range(100))
        ring.flush()
        times = [1000 * run_edgewise(program, [ring.name]).seconds for _ in range(21)]
    print(
        f"\nA whole run on a ring of 100 edges takes {statistics.median(times):.0f} ms "
        f"(the median of {len(times)}; the slowest took {max(times):.0f} ms)."
    )


def main() -> None:
    parser = new_parser("betweenness", __doc__)
    parser.add_argument("--only", nargs="+", choices=[b.name for b in graphs.BENCHMARK_SET])
    parser.add_argument(
        "--others", nargs="+", metavar="NAME", help="undirected graphs to take instead of the set"
    )
    parser.add_argument(
        "--patience",
        type=float,
        default=3600,
        metavar="SECONDS",
        help="stop NetworKit and rustworkx after this, once they are known to be slower",
    )
    options = parser.parse_args()

    chosen = [b for b in graphs.BENCHMARK_SET if not options.only or b.name in options.only]
    chosen = [graphs.Benchmark(name) for name in options.others or []] or chosen
    missing = [b.name for b in chosen if not b.path(options.folder).exists()]
    if missing:
        print(f"Skipped, since {options.folder} lacks them: {', '.join(missing)}", file=sys.stderr)
    chosen = [b for b in chosen if b.name not in missing]

    print(f"{describe_machine()}; {versions()}; the best of {options.rounds} rounds.")
    if chosen:
        report_peers(options, chosen)
    report_latency(options.program)


if __name__ == "__main__":
    main()
