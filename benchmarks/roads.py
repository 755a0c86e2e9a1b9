"""Exact edge betweenness of road networks: against other tools, on two cores, and as they grow."""

import argparse
import math
import tempfile
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pandas as pd

import graphs
import scaling
from contenders import Run, best, build_igraph, run_edgewise, run_graph_tool, run_igraph, versions
from tables import (
    ONE_THREAD,
    checked_difference,
    describe_machine,
    new_parser,
    one_core,
    print_header,
    print_row,
)

NEW_YORK = graphs.Benchmark("new-york", weighted=True)
PORTO = graphs.Benchmark("porto", directed=True, weighted=True)
PEER_SOURCES = 100
PIECES = (10_000, 20_000, 40_000, 80_000, 160_000)
MOST_FOR_THE_LANES = 40_000
# A batch of any other width is searched by the lanes alone.
LANES_ALONE = ["--batch-width", "31"]


def osmnx_streets(folder: Path, scratch: Path) -> graphs.Benchmark:
    """With its float travel times, less those of 0."""
    rows = pd.read_csv(folder / "porto-osmnx.csv.gz", float_precision="round_trip")
    streets = graphs.Benchmark("porto-osmnx", True, True, ".txt", multigraph=True)
    graphs.write_rows(
        rows.query("travel_time > 0")[["u", "v", "travel_time"]], streets.path(scratch)
    )
    return streets


def made_up_country(scratch: Path, side: int) -> graphs.Benchmark:
    """A lattice without a third of its streets. Each tenth line is twice as fast, and whole."""
    random = np.random.default_rng(0)
    sources, targets = graphs.lattice(side)
    line = np.where(targets - sources == 1, sources // side, sources % side)
    speed = 1 + (line % 10 == 0) + 2 * (line % 100 == 0)
    kept = (speed > 1) | (random.random(len(line)) < 2 / 3)
    times = random.integers(4000, 16000, len(line)) // speed
    return graphs.of_edges(scratch, "made-up", sources[kept], targets[kept], times[kept])


def run_on(program: Path, benchmark: graphs.Benchmark, folder: Path, *flags: str) -> Run:
    words = [str(benchmark.path(folder)), *benchmark.flags(), *ONE_THREAD, *flags]
    return run_edgewise(program, words, simd="AVX2")


def report_cities(options: argparse.Namespace, scratch: Path) -> None:
    titles = ("igraph (s)", "graph-tool (s)", "edgewise (s)", "Speed-up", "Peak, bytes a vertex")
    print_header("Graph", "Vertices", *titles)
    streets = osmnx_streets(options.folder, scratch)
    for city, folder in ((NEW_YORK, options.folder), (PORTO, options.folder), (streets, scratch)):
        graph = graphs.read(city, folder)
        n = graph.vertex_count
        sources = np.random.default_rng(0).choice(n, PEER_SOURCES, replace=False).tolist()
        peers = [
            peer(graph, sources).seconds * n / PEER_SOURCES for peer in (run_igraph, run_graph_tool)
        ]
        ours = [run_on(options.program, city, folder) for _ in range(options.rounds)]
        print_row(
            city.title(),
            f"{n:,}",
            *(f"{seconds:,.0f}" for seconds in peers),
            f"{best(ours):.1f}",
            f"**{min(peers) / best(ours):,.0f}**",
            f"{ours[0].peak_megabytes * 1e6 / n:,.0f}",
        )


def report_cores(options: argparse.Namespace, _scratch: Path) -> None:
    scaling.report(options.program, NEW_YORK, options.folder, options.rounds)


def report_growth(options: argparse.Namespace, scratch: Path) -> None:
    """A piece is the vertices that are fewest hops from one."""
    city = graphs.read(NEW_YORK, options.folder)
    nearest = np.array(build_igraph(city).bfs(city.vertex_count // 2)[0])
    print_header(
        "Vertices of `new-york`", "Seconds", "Exponent", "The lanes alone (s)", "Difference"
    )
    last: tuple[int, float] | None = None
    for size in (*PIECES, city.vertex_count):
        inside = np.isin(city.edges, nearest[:size]).all(axis=1)
        piece = graphs.of_edges(
            scratch, "piece", *city.edges[inside].T, np.array(city.weights)[inside]
        )
        ours = [run_on(options.program, piece, scratch) for _ in range(options.rounds)]
        exponent = (
            f"{math.log(best(ours) / last[1]) / math.log(size / last[0]):.2f}" if last else ""
        )
        by_lanes = ["", ""]
        if size <= MOST_FOR_THE_LANES:
            lanes = run_on(options.program, piece, scratch, *LANES_ALONE)
            difference = checked_difference("piece", ours[0].scores, lanes.scores)
            by_lanes = [f"{lanes.seconds:.2f}", f"{difference:.0e}"]
        print_row(f"{size:,}", f"{best(ours):.2f}", exponent, *by_lanes)
        last = size, best(ours)


def report_country(options: argparse.Namespace, scratch: Path) -> None:
    print_header("Vertices of a made-up country", "Seconds", "Peak, bytes a vertex")
    for side in (354, 707, 1415):
        run = run_on(options.program, made_up_country(scratch, side), scratch)
        print_row(
            f"{side**2:,}", f"{run.seconds:.1f}", f"{run.peak_megabytes * 1e6 / side**2:,.0f}"
        )


PARTS = {
    "cities": report_cities,
    "cores": report_cores,
    "growth": report_growth,
    "country": report_country,
}


def main() -> None:
    parser = new_parser("roads", __doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    options = parser.parse_args()
    print(f"{describe_machine()}; {versions()}; the best of {options.rounds} rounds.")
    with tempfile.TemporaryDirectory() as scratch:
        for part in options.only:
            with nullcontext() if part == "cores" else one_core():
                PARTS[part](options, Path(scratch))


if __name__ == "__main__":
    main()
