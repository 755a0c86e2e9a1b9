"""Prints the tables of docs/performance.md. Start it through benchmarks/run.

The tools take turns within each round, so that all see the same machine, and each is given its
best round. Only ratios from one run mean anything.
"""

import argparse
import os
import re
import statistics
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import graphs
from contenders import Run, run_edgewise, run_graph_tool, run_igraph, versions

TOLERANCE = 1e-9
SCALING_GRAPH = graphs.Benchmark("astro-ph")
ONE_THREAD = ["--threads", "1"]


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*titles: str) -> None:
    print()
    print_row(*titles)
    print_row("---", *["---:"] * (len(titles) - 1))


def best(runs: list[Run]) -> float:
    return min(run.seconds for run in runs)


@contextmanager
def one_core() -> Iterator[None]:
    """Holds this process and its children to one core, so that helper threads gain nothing."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def checked_difference(name: str, ours: Run, theirs: Run) -> float:
    pairs = zip(ours.scores, theirs.scores, strict=True)
    differences = [abs(a - b) / max(1.0, b) for a, b in pairs]
    if not all(difference <= TOLERANCE for difference in differences):
        sys.exit(f"{name}: the scores differ by up to {max(differences):.1e}")
    return max(differences)


def compare(program: Path, folder: Path, benchmark: graphs.Benchmark, rounds: int) -> float:
    """Prints the graph's row, and returns its speed-up."""
    graph = graphs.read(benchmark, folder)
    arguments = [str(benchmark.path(folder)), *benchmark.flags(), *ONE_THREAD]
    ours, by_igraph, by_graph_tool = [], [], []
    for _ in range(rounds):
        ours.append(run_edgewise(program, arguments))
        by_igraph.append(run_igraph(graph))
        by_graph_tool.append(run_graph_tool(graph))
    peers = [by_igraph[0], by_graph_tool[0]]
    difference = max(checked_difference(benchmark.name, ours[0], peer) for peer in peers)
    speed_up = best(by_igraph + by_graph_tool) / best(ours)
    print_row(
        " ".join(f"`{word}`" for word in [benchmark.name, *benchmark.flags()]),
        f"{graph.vertex_count:,}",
        f"{len(graph.edges):,}",
        *(f"{best(runs):.2f}" for runs in (by_igraph, by_graph_tool, ours)),
        f"**{speed_up:.1f}**",
        f"{difference:.0e}",
    )
    return speed_up


def report_peers(program: Path, folder: Path, chosen: list[graphs.Benchmark], rounds: int) -> None:
    tools = ("igraph (s)", "graph-tool (s)", "edgewise (s)")
    print_header("Graph", "Vertices", "Edges", *tools, "Speed-up", "Largest difference")
    with one_core():
        speed_ups = [compare(program, folder, benchmark, rounds) for benchmark in chosen]
    print_row("Geometric mean", *[""] * 5, f"**{statistics.geometric_mean(speed_ups):.1f}**", "")


def report_scaling(program: Path, folder: Path, rounds: int) -> None:
    path = str(SCALING_GRAPH.path(folder))
    setups = {
        "One thread": ONE_THREAD,
        "Two threads": ["--threads", "2"],
        "Two worker processes": ["--workers", "2", *ONE_THREAD],
    }
    runs: dict[str, list[Run]] = {name: [] for name in setups}
    side_by_side = []
    for _ in range(rounds):
        for name, flags in setups.items():
            runs[name].append(run_edgewise(program, [path, *flags]))
        with ThreadPoolExecutor(2) as pool:
            pair = pool.map(run_edgewise, [program] * 2, [[path, *ONE_THREAD]] * 2)
            side_by_side.append(statistics.mean(run.seconds for run in pair))

    alone = runs["One thread"]
    print_header(f"`{SCALING_GRAPH.name}`", "Seconds", "Against one thread", "Largest process (MB)")
    for name, repeats in runs.items():
        if any(run.scores != alone[0].scores for run in repeats):
            sys.exit(f"{name}: the scores are not those of one thread, bit for bit")
        peak = max(run.peak_megabytes for run in repeats)
        print_row(name, f"{best(repeats):.2f}", f"{best(alone) / best(repeats):.2f}", f"{peak:.0f}")
    pair_seconds = min(side_by_side)
    throughput = f"{2 * best(alone) / pair_seconds:.2f}"
    print_row("Two separate one-thread runs at once", f"{pair_seconds:.2f}", throughput, "")


def report_latency(program: Path) -> None:
    with tempfile.NamedTemporaryFile("w") as ring:
        ring.writelines(f"{v} {(v + 1) % 100}\n" for v in range(100))
        ring.flush()
        times = [1000 * run_edgewise(program, [ring.name]).seconds for _ in range(21)]
    print(
        f"\nA whole run on a ring of 100 edges takes {statistics.median(times):.0f} ms "
        f"(the median of {len(times)}; the slowest took {max(times):.0f} ms)."
    )


def describe_machine() -> str:
    cpuinfo = Path("/proc/cpuinfo").read_text()
    model = re.search(r"model name\s*: (.*)", cpuinfo)
    simd = next((name for name in ("avx512f", "avx2") if name in cpuinfo), "neither AVX")
    cores = len(os.sched_getaffinity(0))
    return f"{model[1] if model else 'Unknown processor'}, {simd.upper()}, {cores} cores"


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmarks/run", description=__doc__)
    parser.add_argument("folder", type=Path, help="holds NAME.txt.gz for each graph")
    parser.add_argument("--program", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--rounds", type=int, default=3, choices=range(1, 100), metavar="N")
    parser.add_argument("--only", nargs="+", choices=[b.name for b in graphs.BENCHMARK_SET])
    options = parser.parse_args()

    chosen = [b for b in graphs.BENCHMARK_SET if not options.only or b.name in options.only]
    missing = [b.name for b in chosen if not b.path(options.folder).exists()]
    if missing:
        print(f"Skipped, since {options.folder} lacks them: {', '.join(missing)}", file=sys.stderr)
    chosen = [b for b in chosen if b.name not in missing]

    print(f"{describe_machine()}; {versions()}; the best of {options.rounds} rounds.")
    if chosen:
        report_peers(options.program, options.folder, chosen, options.rounds)
    if SCALING_GRAPH in chosen:
        report_scaling(options.program, options.folder, options.rounds)
    report_latency(options.program)


if __name__ == "__main__":
    main()
