"""Prints the tables under "Loading" in docs/performance.md. Start it through benchmarks/run.

The tools take turns within each round, and each is given its round with the least CPU time.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import igraph
import numpy as np
import pandas as pd

from tables import describe_machine, one_core, print_header, print_row

EDGES_PER_VERTEX = 16
MAIN_SIZE = 16_000_000  # The peers and the cluster get no larger file.
ROWS_AT_ONCE = 1_000_000


@dataclass(frozen=True, order=True)
class Cost:
    cpu_seconds: float
    seconds: float
    peak_bytes: int = 0


def write_edges(path: Path, count: int) -> None:
    """Both ends are uniform, which gives a cache no help."""
    random = np.random.default_rng(1)
    vertices = count // EDGES_PER_VERTEX
    powers = 10 ** np.arange(len(str(vertices)) - 1, -1, -1, dtype=np.uint32)
    with path.open("wb") as file:
        for start in range(0, count, ROWS_AT_ONCE):
            rows = min(ROWS_AT_ONCE, count - start)
            ids = random.integers(1, vertices + 1, (rows, 2, 1), dtype=np.uint32)
            text = np.empty((rows, 2, len(powers) + 1), np.uint8)
            text[..., :-1] = np.where(ids >= powers, ids // powers % 10 + ord("0"), 0)
            text[..., -1] = [ord(" "), ord("\n")]
            file.write(text[text != 0].tobytes())


def run(command: list[str | Path]) -> tuple[Cost, str]:
    """Times the whole process, through GNU time, since a child is charged its parent's memory."""
    with tempfile.NamedTemporaryFile("r") as figures:
        timed = ["time", "--format=%U %S %e %M", f"--output={figures.name}", *command]
        out = subprocess.run(timed, stdout=subprocess.PIPE, text=True, check=True).stdout
        user, system, seconds, kibibytes = map(float, figures.read().split())
    return Cost(user + system, seconds, int(kibibytes) * 1024), out


def run_info(program: Path, path: Path, rows: int) -> Cost:
    cost, out = run([program, "info", path, "--json", "--quiet"])
    info = json.loads(out)
    if info["edges"] + info["repeated_edges"] != rows:
        sys.exit(f"{rows} rows were read as {info}")
    return cost


def run_peers(path: Path) -> Cost:
    """Times the two calls alone. They take the ids as vertex numbers, and merge no repeats."""
    cpu_start, start = time.process_time(), time.perf_counter()
    ends = pd.read_csv(path, sep=" ", header=None).to_numpy()
    graph = igraph.Graph(int(ends.max()) + 1, ends)
    cost = Cost(time.process_time() - cpu_start, time.perf_counter() - start)
    del graph
    return cost


def compare(program: Path, files: dict[int, Path], rounds: int) -> None:
    ours: dict[int, list[Cost]] = {rows: [] for rows in files}
    theirs: dict[int, list[Cost]] = {rows: [] for rows in files}
    for _ in range(rounds):
        for rows, path in files.items():
            ours[rows].append(run_info(program, path, rows))
            if rows <= MAIN_SIZE:
                theirs[rows].append(run_peers(path))

    print_header(
        *("Edges", "`info`, CPU (s)", "Wall (s)", "Peak (MB)", "Bytes an edge"),
        *("pandas and igraph, CPU (s)", "Wall (s)", "Speed-up"),
    )
    for rows in files:
        cost, peer = min(ours[rows]), min(theirs[rows], default=None)
        print_row(
            *(f"{rows:,}", f"{cost.cpu_seconds:.2f}", f"{cost.seconds:.2f}"),
            *(f"{cost.peak_bytes / 1e6:.0f}", f"{cost.peak_bytes / rows:.1f}"),
            f"{peer.cpu_seconds:.2f}" if peer else "",
            f"{peer.seconds:.2f}" if peer else "",
            f"**{peer.cpu_seconds / cost.cpu_seconds:.1f}**" if peer else "",
        )


def report_all_cores(program: Path, files: dict[int, Path], rounds: int) -> None:
    print_header("Edges", "`info` on all cores, wall (s)")
    for rows, path in files.items():
        seconds = min(run_info(program, path, rows).seconds for _ in range(rounds))
        print_row(f"{rows:,}", f"{seconds:.2f}")


def peak_megabytes(pid: int) -> str:
    kibibytes = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]
    return f"{int(kibibytes) * 1024 / 1e6:.0f}"


def load(program: Path, path: Path, folder: Path) -> None:
    address = folder / "address"
    serve = ["coordinator", "--listen", "127.0.0.1:0", "--log-level", "warn"]
    places: list[str | Path] = ["--address-file", address, "--state-dir", folder / "state"]
    with subprocess.Popen([program, *serve, *places]) as coordinator:
        try:
            while not address.exists() and coordinator.poll() is None:
                time.sleep(0.05)
            print_header("Load", "Wall (s)", "Client's peak (MB)", "Coordinator's peak (MB)")
            print_row("None", "", "", peak_megabytes(coordinator.pid))
            for number in range(1, 7):
                flags = ["--name", "large", "--replace", "--quiet"]
                cost, _ = run([program, "load", path, *flags, "--address-file", address])
                client = f"{cost.peak_bytes / 1e6:.0f}"
                print_row(number, f"{cost.seconds:.1f}", client, peak_megabytes(coordinator.pid))
        finally:
            coordinator.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmarks/run loading", description=__doc__)
    parser.add_argument("--program", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--edges", type=int, nargs="+", default=[MAIN_SIZE // 10, MAIN_SIZE])
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    print(f"{describe_machine()}; pandas {pd.__version__}, igraph {igraph.__version__}")
    with tempfile.TemporaryDirectory() as folder:
        files = {rows: Path(folder, f"{rows}.txt") for rows in arguments.edges}
        for rows, path in files.items():
            write_edges(path, rows)
        with one_core():
            compare(arguments.program, files, arguments.rounds)
        report_all_cores(arguments.program, files, arguments.rounds)
        if MAIN_SIZE in files:
            load(arguments.program, files[MAIN_SIZE], Path(folder))


if __name__ == "__main__":
    main()
