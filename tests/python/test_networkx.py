"""NetworkX's own tests pass through the backend, and the manual says what it serves or declines."""

import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

from edgewise import _networkx, _networkx_info
from edgewise._networkx._declining import Reason
from support import SOURCE

MANUAL = (SOURCE / "docs" / "networkx.md").read_text()
FUNCTIONS = vars(nx.community) | vars(nx)

THEIR_TESTS = {
    "algorithms": "cluster core dag distance_measures efficiency isolate link_prediction wiener",
    "algorithms.centrality": """
        betweenness_centrality betweenness_centrality_subset closeness_centrality degree_centrality
        eigenvector_centrality harmonic_centrality katz_centrality""",
    "algorithms.community": "centrality label_propagation leiden",
    "algorithms.components": "connected strongly_connected weakly_connected",
    "algorithms.link_analysis": "hits pagerank",
    "algorithms.shortest_paths": "generic unweighted weighted",
    "algorithms.traversal": "bfs",
    "algorithms.tree": "recognition",
    "generators": "ego",
}


def section(heading):
    return MANUAL.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]


def reasons_in_the_manual():
    return set(re.findall(r"(?m)^\| (.*?) \|", section("What it declines"))) - {"What"}


def test_networkx_and_the_manual_know_of_all_that_is_served():
    table = "".join(re.findall(r"(?m)^\|.*", section("Functions")))
    assert set(re.findall(r"`(\w+)`", table)) == set(_networkx.SERVED)
    assert set(_networkx_info.describe()["functions"]) == set(_networkx.SERVED)
    dispatched = nx.utils.backends._registered_algorithms
    assert {name for name in dispatched if hasattr(_networkx, name)} == set(_networkx.SERVED)
    assert f"{len(_networkx.SERVED)} functions" in MANUAL


def test_networkx_passes_its_own_tests_of_each_function(client, tmp_path):
    environment = {
        "BACKEND_CALLS": str(tmp_path / "calls"),
        "EDGEWISE_COORDINATOR": client.cluster.address,
        "NETWORKX_TEST_BACKEND": "edgewise",
        "NETWORKX_FALLBACK_TO_NX": "True",
        "PYTHONPATH": os.pathsep.join([str(Path(__file__).parent), *sys.path]),
    }
    modules = [
        f"networkx.{package}.tests.test_{name}"
        for package, names in THEIR_TESTS.items()
        for name in names.split()
    ]
    words = [sys.executable, "-B", "-m", "pytest", "-q", "-p", "backend_spy", "--pyargs", *modules]
    words += ["-k", "not use_bounds_on_off_consistency or -0]"]  # One of its ten seeds.
    subprocess.run(words, cwd=tmp_path, env=os.environ | environment, check=True)

    tests = json.loads((tmp_path / "calls").read_text()).values()
    assert {name for test in tests for name in test["answered"]} == set(_networkx.SERVED)
    assert {reason for test in tests for reason in test["declined"]} <= reasons_in_the_manual()


def test_an_option_of_a_later_networkx_is_left_to_it():
    with pytest.raises(NotImplementedError, match="engine lacks: novelty"):
        _networkx.wiener_index(_networkx.convert_from_nx(nx.path_graph(3)), novelty=None)


def odd_graph(kind=nx.Graph):
    odd = {"zero": 0, "negative": -1, "text": "3", "huge": 2**53 + 1}
    return kind([(1, 2, odd | {"infinite": float("inf")}), (2, 3), (3, 1), (3, 4)])


DECLINED = [
    (Reason.FUNCTION, "betweenness_centrality", {"weight": lambda *_: 1}),
    (Reason.FUNCTION, "girvan_newman", {"most_valuable_edge": lambda graph: (1, 2)}),
    (Reason.NOT_NUMBERS, "edge_betweenness_centrality", {"weight": "text"}),
    (Reason.REFUSED, "closeness_centrality", {"distance": "negative"}),
    (Reason.REFUSED, "all_pairs_bellman_ford_path_length", {"weight": "negative"}),
    (Reason.REFUSED, "all_pairs_dijkstra_path_length", {"weight": "infinite"}),
    (Reason.REFUSED, "katz_centrality", {"beta": -1}),
    (Reason.ZERO_LENGTH, "betweenness_centrality", {"weight": "zero"}),
    (
        Reason.UNEVEN_TIES,
        "edge_betweenness_centrality_subset",
        {"G": nx.grid_2d_graph(3, 3), "sources": [(0, 0)], "targets": [(2, 2)]},
    ),
    (Reason.INEXACT, "shortest_path_length", {"weight": "huge"}),
    (Reason.NO_SAMPLE, "betweenness_centrality", {"k": 0}),
    (Reason.ITERATOR, "jaccard_coefficient", {"ebunch": iter([(1, 2)])}),
    (Reason.START, "pagerank", {"nstart": {1: 1}}),
    (Reason.DANGLING, "pagerank", {"dangling": {1: 1}}),
    (Reason.BETA, "katz_centrality", {"beta": {1: 1, 2: 2, 3: 3, 4: 4}}),
    (Reason.UNSCALED, "hits", {"normalized": False}),
    (Reason.UNSETTLED, "katz_centrality_numpy", {"alpha": 0.9}),
    (Reason.WORKED_OUT, "k_core", {"core_number": {1: 2}}),
    (Reason.DIRECTED, "transitivity", {"G": odd_graph(nx.DiGraph)}),
    (Reason.PARALLEL, "girvan_newman", {"G": odd_graph(nx.MultiGraph)}),
    (Reason.WEIGHTED_VOTES, "asyn_lpa_communities", {"weight": "zero"}),
    (Reason.LEVELS, "leiden_communities", {"max_level": 1}),
    (Reason.UNKNOWN, "leiden_communities", {"metric": "cpm"}),
    (Reason.UNDEFINED, "is_isolate", {"n": 5}),
]


@pytest.mark.parametrize(("reason", "name", "options"), DECLINED)
def test_what_it_cannot_answer_is_declined_at_the_call(client, reason, name, options):
    with pytest.raises(NotImplementedError) as raised:
        FUNCTIONS[name](**{"G": odd_graph()} | options, backend="edgewise", client=client)
    assert reason.value in str(raised.value.__cause__)


def test_the_manual_has_each_reason_to_decline():
    assert {reason for reason, _, _ in DECLINED} == set(Reason)
    assert reasons_in_the_manual() == {reason.value for reason in Reason}


@pytest.mark.parametrize("kind", [random.Random, np.random.RandomState, np.random.default_rng])
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("betweenness_centrality", {"k": 3, "weight": "zero"}),
        ("edge_betweenness_centrality", {"k": 3, "weight": "zero"}),
        ("leiden_communities", {"resolution": -1}),
    ],
)
def test_a_declined_call_leaves_the_seed_as_it_was(client, kind, name, options):
    seed = kind(1)
    with pytest.raises(NotImplementedError):
        FUNCTIONS[name](odd_graph(), **options, seed=seed, backend="edgewise", client=client)
    assert seed.random() == kind(1).random()


def test_the_backend_starts_a_cluster_of_its_own():
    scores = nx.edge_betweenness_centrality(nx.path_graph("abc"), backend="edgewise")
    assert scores == {("a", "b"): 2 / 3, ("b", "c"): 2 / 3}


def takes(name, *args, **kwargs):
    return _networkx.should_run(name, args, kwargs) is True


def test_unasked_it_takes_only_large_graphs_whose_ties_it_shares():
    large = nx.path_graph(2000)
    assert takes("betweenness_centrality", large, weight="km")
    assert not takes("betweenness_centrality", nx.path_graph(10), weight="km")
    large.edges[0, 1]["km"] = 0.1
    assert not takes("betweenness_centrality", large, weight="km")
    assert not takes("betweenness_centrality_subset", large, large, large, False, "km")
    assert takes("betweenness_centrality_subset", large, large, large)


def test_unasked_it_leaves_what_is_quick_or_has_several_right_answers():
    large = nx.path_graph(2000)
    assert takes("closeness_centrality", large)
    assert not takes("closeness_centrality", large, 5)
    assert not takes("closeness_centrality", nx.complete_graph(50))
    assert not takes("clustering", large)
    assert takes("clustering", nx.path_graph(100_001))
    assert not takes("betweenness_centrality", large, k=2)
    assert not takes("harmonic_centrality", large, sources=[1, 2])
    for name in ("is_connected", "pagerank", "girvan_newman", "asyn_lpa_communities", "hits"):
        assert not takes(name, large)


def test_with_priority_it_answers_what_it_takes_and_networkx_the_rest(monkeypatch):
    monkeypatch.setattr(nx.config.backend_priority, "algos", ["edgewise"])
    graph = nx.cycle_graph(1001)
    assert nx.is_connected(graph)
    assert "edgewise" not in graph.__networkx_cache__
    assert nx.wiener_index(graph) == (1001**3 - 1001) / 8
    assert "edgewise" in graph.__networkx_cache__
    assert nx.wiener_index(graph, weight=lambda *_: 2) == (1001**3 - 1001) / 4
    parts = nx.community.leiden_communities(nx.Graph(["ab", "cd"]), metric="modularity")
    assert parts == [set("ab"), set("cd")]
