"""The algorithms other than betweenness: their values and times against igraph's, and memory."""

import math
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

import igraph
import numpy as np

import graphs
from contenders import build_igraph, run_edgewise, versions
from tables import (
    ONE_THREAD,
    checked_difference,
    describe_machine,
    new_parser,
    one_core,
    print_header,
    print_row,
)


@dataclass(frozen=True)
class Peer:
    """How igraph gets the values of one of our algorithms, for the vertices of a range."""

    call: Callable[[igraph.Graph, range], object]  # Only this is timed.
    values: Callable[[igraph.Graph, range], Sequence[float]]


def distances(graph: igraph.Graph, _: range) -> list[float]:
    weights = "weight" if graph.is_weighted() else None
    return [-1 if math.isinf(d) else d for d in graph.distances(0, weights=weights)[0]]


def closeness(graph: igraph.Graph, some: range) -> list[float]:
    """Times the share of the others that reach it, as NetworkX has it."""
    reached = graph.neighborhood_size(some, order=graph.vcount(), mode="in", mindist=1)
    pairs = zip(graph.closeness(some, mode="in"), reached, strict=True)
    return [score * r / (graph.vcount() - 1) if r > 0 else 0 for score, r in pairs]


def clustering(graph: igraph.Graph, _: range) -> list[float]:
    return list(graph.transitivity_local_undirected(mode="zero"))


def harmonic(graph: igraph.Graph, some: range) -> list[float]:
    return list(graph.harmonic_centrality(some, mode="in", normalized=False))


PEERS = {
    "pagerank": Peer(lambda g, _: g.pagerank(), lambda g, _: g.pagerank()),
    "components": Peer(
        lambda g, _: g.connected_components("weak"),
        lambda g, _: g.connected_components("weak").membership,
    ),
    "bfs": Peer(lambda g, _: g.bfs(0), distances),
    "sssp": Peer(distances, distances),
    "clustering": Peer(clustering, clustering),
    "closeness": Peer(lambda g, some: g.closeness(some, mode="in"), closeness),
    "harmonic": Peer(harmonic, harmonic),
}


class Comparison:
    def __init__(self, program: Path, benchmark: graphs.Benchmark, folder: Path) -> None:
        self.program, self.benchmark = program, benchmark
        self.graph = graphs.read(benchmark, folder)
        self.built = build_igraph(self.graph)
        self.words = [str(benchmark.path(folder)), *benchmark.flags(), *ONE_THREAD]

    def report(self, algorithm: str, rounds: int, stride: int = 1) -> None:
        """With a stride, igraph scores only some vertices, and so its time is left out."""
        peer, some = PEERS[algorithm], range(0, self.graph.vertex_count, stride)
        source = ["--source", self.graph.ids[0]] if algorithm in ("bfs", "sssp") else []
        ours, theirs = [], []
        for _ in range(rounds):
            ours.append(run_edgewise(self.program, [*self.words, *source], algorithm))
            start = time.perf_counter()
            peer.call(self.built, some)
            theirs.append(time.perf_counter() - start)
        found = [score if math.isfinite(score) else -1 for score in ours[0].scores[::stride]]
        difference = checked_difference(
            algorithm, found, peer.values(self.built, some), floor=1e-12, most=1e-5
        )
        compute = min(run.phases["compute"] for run in ours)
        print_row(
            self.benchmark.title(),
            f"`{algorithm}`",
            f"{min(theirs):.3f}" if stride == 1 else "",
            f"{compute:.3f}",
            f"**{min(theirs) / compute:.1f}**" if stride == 1 else "",
            f"{min(run.seconds for run in ours):.2f}",
            f"{difference:.0e}",
        )


def report_deep_graphs(program: Path, scratch: Path, rounds: int) -> None:
    """Those that take many rounds, or mislead a search that is not in order."""
    stop = np.arange(1, 40_000)
    dear = np.r_[np.ones_like(stop), 2 * stop[1:] + 10**6]
    chain = (np.r_[stop - 1, 0 * stop[1:]], np.r_[stop, stop[1:]], dear)
    grid = graphs.lattice(700)
    wide = 10 ** np.random.default_rng(0).uniform(-6, 6, len(grid[0]))
    place = np.arange(1_000_000)
    for algorithm, name, columns in (
        ("sssp", "chain-with-dear-edges", chain),
        ("sssp", "grid-of-wide-weights", (*grid, wide)),
        ("bfs", "grid", grid),
        ("bfs", "path", (place, place + 1)),
        ("closeness", "cycle", (place[:20_000], (place[:20_000] + 1) % 20_000)),
    ):
        benchmark = graphs.of_edges(scratch, name, *columns)
        Comparison(program, benchmark, scratch).report(algorithm, rounds)


def worker_peaks(program: Path, path: Path, source: str, count: int) -> list[float]:
    """In megabytes, after each partitioned algorithm has run on a new cluster of so many."""
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        address = ["--address-file", f"{folder}/address"]

        def start(*words: str) -> int:
            process = subprocess.Popen([program, *words, *address, "--log-level", "error"])
            stack.enter_context(process)
            stack.callback(process.terminate)
            return process.pid

        def run(*words: str) -> None:
            command = [str(program), *words, *address, "--quiet"]
            subprocess.run(command, stdout=subprocess.DEVNULL, check=True)

        start("coordinator", "--listen", "127.0.0.1:0", "--no-state", "--min-workers", str(count))
        workers = [start("worker", "--device", "cpu", *ONE_THREAD) for _ in range(count)]
        while not Path(address[1]).exists():
            time.sleep(0.05)
        run("load", str(path), "--name", "g")
        for job in (["pagerank"], ["components"], ["bfs", "--source", source]):
            run("run", *job, "--graph", "g")
        statuses = "".join(Path(f"/proc/{pid}/status").read_text() for pid in workers)
        return [int(peak) * 1024 / 1e6 for peak in re.findall(r"VmHWM:\s*(\d+)", statuses)]


def main() -> None:
    options = new_parser("analytics", __doc__).parse_args()
    program, rounds = options.program, options.rounds
    print(f"{describe_machine()}; {versions()}; the best of {rounds} rounds.")
    times = ("igraph (s)", "Compute phase (s)", "Speed-up", "Whole process (s)")
    print_header("Graph", "Algorithm", *times, "Largest difference")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        rmat = graphs.generate(program, scratch, "rmat-20", "rmat", "--scale", "20")
        slashdot = graphs.Benchmark("slashdot", directed=True)
        with one_core():
            on_rmat = Comparison(program, rmat, scratch)
            for algorithm in ("pagerank", "components", "bfs"):
                on_rmat.report(algorithm, rounds)
            Comparison(program, graphs.Benchmark("astro-ph"), options.folder).report("closeness", 1)
            on_slashdot = Comparison(program, slashdot, options.folder)
            for algorithm in ("pagerank", "components", "bfs"):
                on_slashdot.report(algorithm, rounds)
            for algorithm in ("closeness", "harmonic"):
                on_slashdot.report(algorithm, 1, stride=400)
            undirected = replace(slashdot, directed=False)
            Comparison(program, undirected, options.folder).report("clustering", rounds)
            weighted = graphs.with_random_weights(slashdot, options.folder, scratch)
            Comparison(program, weighted, scratch).report("sssp", rounds)
            report_deep_graphs(program, scratch, rounds)

        print_header("Workers on `rmat-20`", "Peak of each (MB)", "Largest, against one alone")
        source = on_rmat.graph.ids[0]
        peaks = [worker_peaks(program, rmat.path(scratch), source, count) for count in (1, 4)]
        for each in peaks:
            listed = ", ".join(f"{peak:.0f}" for peak in each)
            print_row(len(each), listed, f"{max(each) / peaks[0][0]:.0%}")


if __name__ == "__main__":
    main()
