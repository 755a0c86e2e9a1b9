"""The benchmark set, and a reader of it that shares no code with edgewise."""

import subprocess
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import numpy.typing as npt
import pandas as pd


@dataclass(frozen=True)
class Benchmark:
    name: str
    directed: bool = False
    weighted: bool = False
    ending: str = ".txt.gz"
    multigraph: bool = False

    def path(self, folder: Path) -> Path:
        return folder / (self.name + self.ending)

    def flags(self) -> list[str]:
        direction = "--directed" if self.directed else "--undirected"
        return [direction] + ["--weighted"] * self.weighted + ["--multigraph"] * self.multigraph

    def title(self) -> str:
        return " ".join(f"`{word}`" for word in [self.name, *self.flags()])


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
    ids: list[str]
    directed: bool
    edges: npt.NDArray[np.int64]  # A row of two for each.
    weights: list[float] | None

    @property
    def vertex_count(self) -> int:
        return len(self.ids)


def read_rows(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep=r"\s+", comment="#", header=None, float_precision="round_trip")


def write_rows(rows: pd.DataFrame, path: Path) -> None:
    rows.to_csv(path, sep=" ", header=False, index=False)


def read(benchmark: Benchmark, folder: Path) -> Graph:
    """Repeated edges merge into their first row and keep the smallest weight, as in edgewise."""
    rows = read_rows(benchmark.path(folder))
    numbers, ids = pd.factorize(rows[[0, 1]].to_numpy().ravel())
    ends = numbers.reshape(-1, 2) if benchmark.directed else np.sort(numbers.reshape(-1, 2))
    if benchmark.multigraph:
        lengths = rows[2].astype(float).tolist() if benchmark.weighted else None
        return Graph([str(name) for name in ids], benchmark.directed, ends, lengths)
    which, keys = pd.factorize(ends[:, 0] * len(ids) + ends[:, 1])
    weights = rows[2].groupby(which).min().astype(float).tolist() if benchmark.weighted else None
    edges = np.column_stack(np.divmod(keys, len(ids)))
    return Graph([str(name) for name in ids], benchmark.directed, edges, weights)


def generate(program: Path, folder: Path, name: str, *words: str) -> Benchmark:
    """Without loops, which some tools count twice."""
    benchmark = Benchmark(name, ending=".txt")
    subprocess.run([program, "generate", *words, "-o", folder / "made.csv"], check=True)
    write_rows(pd.read_csv(folder / "made.csv").query("source != target"), benchmark.path(folder))
    return benchmark


def of_edges(folder: Path, name: str, *columns: npt.ArrayLike) -> Benchmark:
    """From its sources, its targets, and perhaps its weights."""
    benchmark = Benchmark(name, weighted=len(columns) > 2, ending=".txt")
    write_rows(pd.DataFrame(dict(enumerate(columns))), benchmark.path(folder))
    return benchmark


def lattice(side: int) -> tuple[npt.NDArray[np.int64], npt.NDArray[np.int64]]:
    """The ends of the edges of a square one."""
    number = np.arange(side * side).reshape(side, side)
    return (
        np.r_[number[:, :-1].ravel(), number[:-1].ravel()],
        np.r_[number[:, 1:].ravel(), number[1:].ravel()],
    )


def with_random_weights(benchmark: Benchmark, folder: Path, new_folder: Path) -> Benchmark:
    rows = read_rows(benchmark.path(folder))
    rows[2] = np.random.default_rng(0).integers(1, 100, len(rows))
    weighted = replace(benchmark, weighted=True, ending=".txt")
    write_rows(rows, weighted.path(new_folder))
    return weighted
