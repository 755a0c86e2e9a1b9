"""What a call from Python costs: a small graph, a second question, a loop, and the backend.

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


def time_backend() -> None:
    graph = nx.gnm_random_graph(100_000, 500_000, seed=0)
    nx.set_edge_attributes(graph, {(u, v): 1 + (u + v) % 9 for u, v in graph.edges}, "weight")
    print_header("Through NetworkX (ms)", "NetworkX", "First call", "Later calls")
    for function, arguments in (
        (nx.number_connected_components, ()),
        (nx.core_number, ()),
        (nx.single_source_dijkstra_path_length, (0,)),
        (nx.pagerank, ()),
    ):
        graph.__networkx_cache__.clear()
        theirs = partial(function, graph, *arguments)
        ours = partial(theirs, backend="edgewise")
        times = [milliseconds(call) for call in (theirs, ours, ours)]
        print_row(f"`{function.__name__}`", *(f"{one:,.0f}" for one in times))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds power.txt.gz and slashdot.txt.gz")
    folder = parser.parse_args().folder
    print(describe_machine())
    time_small_calls()
    time_second_question(folder / "slashdot.txt.gz")
    time_loop(folder / "power.txt.gz")
    time_backend()


if __name__ == "__main__":
    main()
