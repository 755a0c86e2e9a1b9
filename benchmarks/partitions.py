"""Prints the tables under "Parquet and Dask" in docs/performance.md.

It needs the package: scripts/python-env && build/python/bin/python benchmarks/partitions.py
"""

import argparse
import concurrent.futures
import contextlib
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

import dask.dataframe as dd
import distributed
import numpy as np
import pandas as pd
import psutil

import edgewise
from tables import describe_machine, print_header, print_row

EDGES_PER_VERTEX = 16
PARTS = 32
DASK_WORKERS = 4


def write_parts(folder: Path, edges: int) -> None:
    """In a process of its own, so that this one's peak owes nothing to it."""
    random = np.random.default_rng(1)
    for name in ("parquet", "csv"):
        (folder / name).mkdir()
    for part in range(PARTS):
        ends = random.integers(edges // EDGES_PER_VERTEX, size=(2, edges // PARTS))
        weights = random.integers(1, 1000, edges // PARTS) / 10
        frame = pd.DataFrame({"source": ends[0], "target": ends[1], "weight": weights})
        frame.to_parquet(folder / f"parquet/{part}.parquet")
        frame.to_csv(folder / f"csv/{part}.csv", index=False)


def megabytes(pid: int, field: str) -> float:
    found = re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    assert found
    return int(found[1]) * 1024 / 1e6


@contextlib.contextmanager
def measured(what: str, processes: Mapping[str, list[int]]) -> Iterator[None]:
    """Prints how far the resident memory of each kind of process has peaked above its start."""
    before = {}
    for pid in (pid for pids in processes.values() for pid in pids):
        Path(f"/proc/{pid}/clear_refs").write_text("5")
        before[pid] = megabytes(pid, "VmRSS")
    began = time.monotonic()
    yield
    seconds = time.monotonic() - began
    grown = (max(megabytes(p, "VmHWM") - before[p] for p in pids) for pids in processes.values())
    print_row(what, f"{seconds:.1f}", *(f"{size:.0f}" for size in grown))


def time_files(folder: Path) -> None:
    program = Path(sys.executable).with_name("edgewise")
    print_header("`info` (s)", "CSV", "Parquet")
    for flags in ([], ["--weighted"]):
        seconds, outputs = [], set()
        for name in ("csv", "parquet"):
            began = time.monotonic()
            said = subprocess.check_output([program, "info", folder / name, "--quiet", *flags])
            seconds.append(f"{time.monotonic() - began:.1f}")
            outputs.add(tuple(re.findall(rb"\d[\d,]{4,}", said)))
        if len(outputs) != 1:
            sys.exit(f"the formats give different graphs: {outputs}")
        print_row("With weights" if flags else "Without", *seconds)


def time_dask(folder: Path) -> None:
    local = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with (
        distributed.LocalCluster(n_workers=DASK_WORKERS, **local) as cluster,
        distributed.Client(cluster) as dask,
        edgewise.on_dask(dask, device="cpu") as client,
    ):
        children = psutil.Process().children(recursive=True)
        processes = {
            "Client": [os.getpid()],
            "Dask worker": list(dask.run(os.getpid).values()),
            "Coordinator": [one.pid for one in children if "coordinator" in one.cmdline()],
            "Worker": [worker.pid for worker in client.status().workers],
        }
        print_header("Step", "Seconds", *(f"{name} (MB)" for name in processes))
        with measured("Upload", processes):
            graph = client.graph(dd.read_parquet(folder / "parquet"))
        with measured("`pagerank`, summed by Dask", processes):
            total = graph.pagerank().to_dask()["pagerank"].sum().compute()
        if abs(total - 1) > 1e-9:
            sys.exit(f"the scores add up to {total}")
        with measured("Upload with weights", processes):
            client.graph(dd.read_parquet(folder / "parquet"), weighted=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edges", type=int, default=32_000_000)
    edges = parser.parse_args().edges
    print(describe_machine())
    with tempfile.TemporaryDirectory() as folder:
        with concurrent.futures.ProcessPoolExecutor(1) as apart:
            apart.submit(write_parts, Path(folder), edges).result()
        time_files(Path(folder))
        time_dask(Path(folder))


if __name__ == "__main__":
    main()
