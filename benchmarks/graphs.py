"""The benchmark set, and a reader of it that shares no code with edgewise."""

import gzip
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Benchmark:
    name: str
    directed: bool = False
    weighted: bool = False

    def path(self, folder: Path) -> Path:
        return folder / f"{self.name}.txt.gz"

    def flags(self) -> list[str]:
        return ["--directed"] * self.directed + ["--weighted"] * self.weighted


BENCHMARK_SET = [
    Benchmark("power"),
    Benchmark("pgp"),
    Benchmark("facebook"),
    Benchmark("4elt"),
    Benchmark("astro-ph"),
    Benchmark("wiki-vote", directed=True),
    Benchmark("gnutella", directed=True),
    Benchmark("rome", directed=True, weighted=True),
    Benchmark("europe-grid", weighted=True),
]


@dataclass(frozen=True)
class Graph:
    vertex_count: int
    directed: bool
    edges: list[tuple[int, int]]
    weights: list[float] | None


def read(benchmark: Benchmark, folder: Path) -> Graph:
    """Repeated edges merge into their first row and keep the smallest weight, as in edgewise."""
    numbers: dict[str, int] = {}
    weights: dict[tuple[int, int], float] = {}
    with gzip.open(benchmark.path(folder), "rt") as lines:
        for cells in (line.split() for line in lines if line.strip() and line[0] not in "#%"):
            u, v = (numbers.setdefault(name, len(numbers)) for name in cells[:2])
            edge = (u, v) if benchmark.directed or u < v else (v, u)
            weight = float(cells[2]) if benchmark.weighted else 1.0
            weights[edge] = min(weight, weights.get(edge, weight))
    lengths = list(weights.values()) if benchmark.weighted else None
    return Graph(len(numbers), benchmark.directed, list(weights), lengths)
