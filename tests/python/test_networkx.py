"""The backend answers as NetworkX would, or declines."""

import json
import os
import random
import subprocess
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

from edgewise import _networkx
from support import SOURCE

THEIR_TESTS = [
    "centrality.tests.test_betweenness_centrality",
    "centrality.tests.test_closeness_centrality",
    "centrality.tests.test_harmonic_centrality",
    "link_analysis.tests.test_pagerank",
]


def random_graph(seed):
    dice = random.Random(seed)
    graph = dice.choice([nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])()
    nodes = [dice.choice([n, str(n), (n, n)]) for n in range(dice.randint(3, 25))]
    graph.add_nodes_from(nodes)
    for _ in range(dice.randint(0, 50)):
        weight = dice.choice([{}, {"km": dice.randint(1, 4)}, {"km": dice.randint(1, 8) / 4}])
        graph.add_edge(dice.choice(nodes), dice.choice(nodes), **weight)
    return graph


@pytest.mark.parametrize("kind", [random.Random, np.random.RandomState, np.random.default_rng])
@pytest.mark.parametrize("function", [nx.betweenness_centrality, nx.edge_betweenness_centrality])
def test_a_declined_call_leaves_the_seed_as_it_was(kind, function):
    graph, seed = nx.path_graph(9), kind(1)
    graph.edges[0, 1]["km"] = 0
    with pytest.raises(NotImplementedError):
        function(graph, k=3, weight="km", seed=seed, backend="edgewise")
    assert seed.random() == kind(1).random()


def test_networkx_passes_its_own_tests_and_the_manual_lists_those_declined(client, tmp_path):
    environment = {
        "BACKEND_CALLS": str(tmp_path / "calls"),
        "EDGEWISE_COORDINATOR": client.cluster.address,
        "NETWORKX_TEST_BACKEND": "edgewise",
        "NETWORKX_FALLBACK_TO_NX": "True",
        "PYTHONPATH": str(Path(__file__).parent),
    }
    modules = [f"networkx.algorithms.{name}" for name in THEIR_TESTS]
    words = [sys.executable, "-B", "-m", "pytest", "-q", "-p", "backend_spy", "--pyargs", *modules]
    subprocess.run(words, cwd=tmp_path, env=os.environ | environment, check=True)

    calls = json.loads((tmp_path / "calls").read_text())
    declined = {call["test"].partition("[")[0] for call in calls if call["declined"]}
    assert len({call["function"] for call in calls if not call["declined"]}) == 5
    manual = (SOURCE / "docs" / "python.md").read_text()
    assert {test for test in declined if f"`{test}`" not in manual} == set()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(40))
def test_random_graphs_score_as_in_networkx(client, seed):
    graph, dice = random_graph(seed), random.Random(seed)
    weight = dice.choice([None, "km"])
    paths = {
        "weight": weight,
        "normalized": dice.random() < 0.5,
        "k": dice.choice([None, dice.randint(1, len(graph))]),
        "seed": seed,
    }
    for function, options in [
        (nx.edge_betweenness_centrality, paths),
        (nx.betweenness_centrality, paths | {"endpoints": dice.random() < 0.5}),
        (nx.pagerank, {"weight": weight, "alpha": dice.uniform(0.1, 0.9), "max_iter": 300}),
        (nx.closeness_centrality, {"distance": weight}),
        (nx.harmonic_centrality, {"distance": weight}),
    ]:
        ours = function(graph, **options, backend="edgewise", client=client)
        assert ours == pytest.approx(function(graph, **options), rel=1e-9, nan_ok=True), function


def test_the_backend_starts_a_cluster_of_its_own():
    scores = nx.edge_betweenness_centrality(nx.path_graph("abc"), backend="edgewise")
    assert scores == {("a", "b"): 2 / 3, ("b", "c"): 2 / 3}


@pytest.mark.parametrize(
    ("function", "options"),
    [
        (nx.betweenness_centrality, {"weight": lambda *_: 1}),
        (nx.betweenness_centrality, {"weight": "zero"}),
        (nx.edge_betweenness_centrality, {"weight": "text"}),
        (nx.closeness_centrality, {"distance": "negative"}),
        (nx.closeness_centrality, {"wf_improved": False}),
        (nx.harmonic_centrality, {"sources": [1]}),
        (nx.pagerank, {"personalization": {1: 1}}),
    ],
)
def test_what_it_cannot_answer_is_declined(client, function, options):
    graph = nx.Graph([(1, 2, {"zero": 0, "negative": -1, "text": "3"}), (2, 3)])
    with pytest.raises(NotImplementedError):
        function(graph, **options, backend="edgewise", client=client)


def test_unasked_it_takes_only_large_graphs_whose_ties_it_shares():
    def takes(graph):
        return _networkx.should_run("betweenness_centrality", (graph,), {"weight": "km"}) is True

    large = nx.path_graph(2000)
    assert takes(large)
    assert not takes(nx.path_graph(10))
    large.edges[0, 1]["km"] = 0.1
    assert not takes(large)
