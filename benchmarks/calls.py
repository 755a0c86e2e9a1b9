"""What a call from Python costs: a small graph, a second question, and a round of a loop.

Run it as `build/python/bin/python benchmarks/calls.py FOLDER`, after `scripts/python-env`.
"""

import argparse
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import networkx as nx
import pandas as pd

import edgewise
from tables import describe_machine, print_header, print_row


def milliseconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return 1000 * (time.perf_counter() - start)


def time_small_calls() -> None:
    club = nx.karate_club_graph()
    frame = pd.DataFrame(list(club.edges), columns=["source", "target"])
    calls = {
        "NetworkX": partial(nx.edge_betweenness_centrality, club),
        "edgewise, on the same graph": partial(edgewise.edge_betweenness, club),
        "edgewise, on a DataFrame": partial(edgewise.edge_betweenness, frame),
    }
    turns = [[milliseconds(call) for call in calls.values()] for _ in range(301)]
    print_header("Edge betweenness of the karate club", "Median (ms)")
    for name, times in zip(calls, zip(*turns, strict=True), strict=True):
        print_row(name, f"{statistics.median(times):.1f}")


def time_second_question(path: Path) -> None:
    print_header("`slashdot`, 4 sampled sources", "Before the searches (ms)")
    with edgewise.Client() as client:
        graph = client.graph(path)
        for seed, name in enumerate(["The first job", "The next, with other sources"]):
            future = graph.edge_betweenness(samples=4, seed=seed).submit()
            future.result()
            before = ("load", "prepare", "broadcast", "ask")
            seconds = sum(row.seconds for row in future.report().phases if row.phase in before)
            print_row(name, f"{1000 * seconds:.0f}")


def time_loop(path: Path) -> None:
    with edgewise.LocalCluster(memory_limit="64M") as cluster, cluster.get_client() as client:
        graph = client.graph(path)

        def cut() -> None:
            nonlocal graph
            graph = graph.filter_edges(graph.edge_betweenness().top(1), invert=True).persist()

        times = [milliseconds(cut) for _ in range(100)]
    print_header("`power`: score, cut the top edge, persist", "Median (ms)")
    print_row("Rounds 1 to 10", f"{statistics.median(times[:10]):.0f}")
    print_row("Rounds 91 to 100", f"{statistics.median(times[-10:]):.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds power.txt.gz and slashdot.txt.gz")
    folder = parser.parse_args().folder
    print(describe_machine())
    time_small_calls()
    time_second_question(folder / "slashdot.txt.gz")
    time_loop(folder / "power.txt.gz")


if __name__ == "__main__":
    main()
