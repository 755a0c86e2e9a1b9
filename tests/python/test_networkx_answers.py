"""On random graphs of all four classes, the backend answers as NetworkX does."""

import collections
import inspect
import random
from collections.abc import Iterator

import networkx as nx
import pytest

import edgewise
from edgewise import _networkx
from edgewise._networkx._declining import Reason

FUNCTIONS = vars(nx.community) | vars(nx)
CLASSES = [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph]
SEEDS = range(48)

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "ignore:k >= N - 1")


def random_graph(seed):
    """Its weights are `hops`, which are ints, and `km` and `weight`, which some edges lack."""
    dice = random.Random(seed)
    graph = CLASSES[seed % 4]()
    nodes = [dice.choice([n, str(n), (n, n), frozenset([n])]) for n in range(dice.randint(3, 16))]
    graph.add_nodes_from(nodes)
    pairs = [dice.sample(nodes, 2) for _ in range(dice.randint(0, 3 * len(nodes)))]
    if dice.random() < 0.5:
        pairs += nx.utils.pairwise(dice.sample(nodes, len(nodes)), cyclic=True)
    if dice.random() < 0.4:
        pairs += [(node, node) for node in dice.sample(nodes, 2)]
    for u, v in pairs:
        km = dice.choice([dice.randint(1, 4), dice.randint(1, 8) / 4])
        some = dice.choice([{}, {"km": km, "weight": km}])
        graph.add_edge(u, v, hops=dice.randint(1, 5), free=dice.randint(0, 2), **some)
    return graph


def calls(graph, dice):
    """The arguments for each function that has one right answer."""
    nodes = list(graph)
    u, v = dice.sample(nodes, 2)
    some, others = dice.choices(nodes, k=3), dice.sample(nodes, 3)
    coin = dice.random() < 0.5
    weight = {"weight": dice.choice([None, "km", "hops"])}
    length = {"weight": dice.choice([None, "km", "hops", "free"])}
    distance = {"distance": length["weight"]}
    cutoff = {"cutoff": dice.choice([None, -1, 0, 1.5, 2, 4])}
    paths = weight | {"normalized": dice.random() < 0.5}
    sample = paths | {"k": dice.choice([None, dice.randint(1, len(graph))]), "seed": 7}
    subset = {"nodes": dice.choice([None, None, u, others])}
    jumps = dice.choice([None, {u: 1, v: 3}])
    k = {"k": dice.choice([None, 1, 2, 3])}
    limit = {"max_iter": 100_000, "tol": 1e-13}
    return {
        "betweenness_centrality": sample | {"endpoints": coin},
        "edge_betweenness_centrality": sample,
        "betweenness_centrality_subset": paths | {"sources": some, "targets": [*others, "none"]},
        "edge_betweenness_centrality_subset": paths
        | {"sources": some, "targets": dice.choice([nodes, others, others])},
        "closeness_centrality": distance | {"wf_improved": coin, "u": dice.choice([None, u])},
        "harmonic_centrality": distance
        | {"sources": dice.choice([None, some]), "nbunch": dice.choice([None, others])},
        "pagerank": weight
        | {
            "alpha": dice.uniform(0.1, 0.9),
            "personalization": jumps,
            "dangling": jumps if coin else None,
        }
        | limit,
        "katz_centrality": weight | {"alpha": 0.02, "beta": 2, "normalized": coin} | limit,
        "katz_centrality_numpy": weight | {"alpha": 0.02, "normalized": coin},
        "eigenvector_centrality_numpy": weight | {"max_iter": 1000},
        "is_isolate": {"n": u},
        "node_connected_component": {"n": u},
        **dict.fromkeys(["k_core", "k_shell", "k_crust", "k_corona"], k),
        "triangles": subset,
        "clustering": subset | weight,
        "average_clustering": weight | {"count_zeros": coin},
        "jaccard_coefficient": {"ebunch": dice.choice([None, [(u, v), (u, u), (v, u), (u, v)]])},
        "shortest_path_length": length
        | {"source": dice.choice([None, u]), "target": dice.choice([None, v])},
        "single_source_shortest_path_length": cutoff | {"source": u},
        "single_target_shortest_path_length": cutoff | {"target": u},
        "all_pairs_shortest_path_length": cutoff,
        "dijkstra_path_length": length | {"source": u, "target": v},
        "single_source_dijkstra_path_length": length | cutoff | {"source": u},
        "multi_source_dijkstra_path_length": length | cutoff | {"sources": some},
        "all_pairs_dijkstra_path_length": length | cutoff,
        "bellman_ford_path_length": length | {"source": u, "target": v},
        "single_source_bellman_ford_path_length": length | {"source": u},
        "all_pairs_bellman_ford_path_length": length,
        "has_path": {"source": u, "target": v},
        "descendants": {"source": u},
        "ancestors": {"source": u},
        "descendants_at_distance": {"source": u, "distance": dice.randint(-1, 3)},
        "bfs_layers": {"sources": dice.choice([u, some])},
        "ego_graph": distance
        | {"n": u, "radius": cutoff["cutoff"], "center": coin, "undirected": dice.random() < 0.3},
        "eccentricity": length | {"v": subset["nodes"]},
        **dict.fromkeys(["diameter", "radius", "center", "periphery", "wiener_index"], length),
        "average_shortest_path_length": length,
    }


# These have tests of their own below.
SEVERAL_ANSWERS = {
    "asyn_lpa_communities",
    "eigenvector_centrality",
    "fast_label_propagation_communities",
    "girvan_newman",
    "hits",
    "leiden_communities",
}
# Where NetworkX promises no order.
UNORDERED = {
    "bfs_layers": lambda layers: list(map(set, layers)),
    "center": set,
    "strongly_connected_components": lambda sets: set(map(frozenset, sets)),
}


def outcome(name, graph, **options):
    try:
        answer = FUNCTIONS[name](graph, **options)
        is_lazy = isinstance(answer, Iterator)
        return is_lazy, UNORDERED.get(name, list if is_lazy else lambda same: same)(answer)
    except (nx.NetworkXException, ZeroDivisionError) as error:
        return type(error)


def assert_same(ours, theirs, has_floats):
    if isinstance(theirs, nx.Graph):
        assert type(ours) is type(theirs)
        assert nx.utils.graphs_equal(ours, theirs)
    elif isinstance(theirs, dict):
        assert ours.keys() == theirs.keys()
        assert_same([ours[key] for key in theirs], list(theirs.values()), has_floats)
    elif isinstance(theirs, list | tuple):
        assert type(ours) is type(theirs)
        for pair in zip(ours, theirs, strict=True):
            assert_same(*pair, has_floats)
    elif isinstance(theirs, float) or (has_floats and type(theirs) is int):
        assert type(ours) in ((int, float) if has_floats else (float,))
        assert ours == pytest.approx(theirs, rel=1e-8, abs=1e-9, nan_ok=True)
    else:
        assert (type(ours), ours) == (type(theirs), theirs)


@pytest.mark.parametrize("name", sorted(_networkx.SERVED.keys() - SEVERAL_ANSWERS))
def test_values_types_and_errors_are_those_of_networkx(client, name):
    answered = 0
    for seed in SEEDS:
        graph = random_graph(seed)
        options = calls(graph, random.Random(seed)).get(name, {})
        try:
            ours = outcome(name, graph, **options, backend="edgewise", client=client)
        except NotImplementedError as error:
            assert error.__cause__.reason in (Reason.DIRECTED, Reason.UNEVEN_TIES)
            continue
        # A sum over ints and floats may be either, and so may Jaccard's 0.
        has_floats = "km" in options.values() or name == "jaccard_coefficient"
        assert_same(ours, outcome(name, graph, **options), has_floats)
        answered += isinstance(ours, tuple)
    assert answered >= 5


@pytest.mark.parametrize("name", sorted(_networkx.SERVED.keys() - {"leiden_communities"}))
@pytest.mark.parametrize("size", [0, 1])
def test_graphs_of_no_node_or_one_are_as_in_networkx(client, name, size):
    needs = {
        "n": 0,
        "source": 0,
        "target": 0,
        "sources": [0],
        "targets": [0],
        "distance": 0,
        "k": 0,
    }
    parameters = inspect.signature(FUNCTIONS[name]).parameters.values()
    options = {
        p.name: needs[p.name] for p in parameters if p.name in needs and p.default is p.empty
    }
    for kind in CLASSES:
        graph = nx.empty_graph(size, kind)
        try:
            theirs = outcome(name, graph, **options)
        except (KeyError, TypeError, ValueError):  # NetworkX has no answer, and no error for that.
            continue
        try:
            ours = outcome(name, graph, **options, backend="edgewise", client=client)
        except NotImplementedError as error:
            assert error.__cause__.reason in (Reason.DIRECTED, Reason.PARALLEL, Reason.UNDEFINED)
            continue
        assert_same(ours, theirs, has_floats=True)


@pytest.mark.parametrize("seed", SEEDS[:12])
def test_lengths_come_nearest_first_and_the_source_before_all(client, seed):
    graph = random_graph(seed)
    source = list(graph)[-1]
    lengths = nx.shortest_path_length(
        graph, source, None, "free", backend="edgewise", client=client
    )
    assert next(iter(lengths)) == source
    assert list(lengths.values()) == sorted(lengths.values())


@pytest.mark.parametrize("seed", SEEDS[:12])
def test_floats_add_up_and_meet_a_cutoff_to_the_last_bit_as_in_networkx(client, seed):
    graph, dice = random_graph(seed), random.Random(seed)
    nx.set_edge_attributes(graph, {edge: dice.randint(1, 4) / 10 for edge in graph.edges}, "weight")
    for cutoff in (None, 0.3, 0.6):
        ours = nx.all_pairs_dijkstra_path_length(graph, cutoff, backend="edgewise", client=client)
        assert list(ours) == list(nx.all_pairs_dijkstra_path_length(graph, cutoff))


@pytest.mark.parametrize("directed", [False, True])
def test_edges_between_subsets_are_declined_just_where_networkx_scores_otherwise(client, directed):
    declined = 0
    for seed in SEEDS:
        graph = nx.gnm_random_graph(80, 300 if directed else 150, seed, directed)
        sources, targets = [0], range(70, 80)
        theirs = list(nx.edge_betweenness_centrality_subset(graph, sources, targets).values())
        try:
            ours = nx.edge_betweenness_centrality_subset(
                graph, sources, targets, backend="edgewise", client=client
            )
            assert list(ours.values()) == pytest.approx(theirs)
        except NotImplementedError:
            declined += 1
            exact = client.graph(graph).edge_betweenness(sources=sources, targets=targets)
            assert exact.compute()["edge_betweenness"].tolist() != pytest.approx(theirs)
    assert 0 < declined < len(SEEDS)


@pytest.mark.parametrize("seed", range(6))
def test_strong_components_come_after_those_that_they_lead_to(client, seed):
    graph = nx.gnm_random_graph(40, 55, seed, directed=True)
    found = nx.strongly_connected_components(graph, backend="edgewise", client=client)
    place = {node: number for number, members in enumerate(found) for node in members}
    assert all(place[u] >= place[v] for u, v in graph.edges)


def test_bounds_spare_most_searches_for_the_extremes(client, monkeypatch):
    graph, ours = nx.grid_2d_graph(20, 30), {"backend": "edgewise", "client": client}
    jobs, submit = [], edgewise.Table.submit
    monkeypatch.setattr(edgewise.Table, "submit", lambda table: jobs.append(1) or submit(table))
    assert (nx.diameter(graph, **ours), nx.radius(graph, **ours)) == (48, 25)
    assert nx.periphery(graph, **ours) == [(0, 0), (0, 29), (19, 0), (19, 29)]
    assert nx.center(graph, **ours) == [(9, 14), (9, 15), (10, 14), (10, 15)]
    assert 0 < len(jobs) < len(graph) / 10


@pytest.mark.parametrize("seed", range(8))
def test_iterations_reach_the_limits_of_those_of_networkx(client, seed):
    graph = nx.gnp_random_graph(20, 0.3, seed, directed=seed % 2)
    graph.add_nodes_from(["lone"])
    graph.add_edge(3, 3)
    dice = random.Random(seed)
    nx.set_edge_attributes(graph, {edge: dice.uniform(1, 3) for edge in graph.edges}, "weight")
    ours = {"backend": "edgewise", "client": client}
    for weight in (None, "weight"):
        limit = nx.eigenvector_centrality(graph, 10_000, 1e-13, weight=weight)
        assert_same(nx.eigenvector_centrality(graph, weight=weight, **ours), limit, False)
    parallel = CLASSES[2 + seed % 2](graph)
    parallel.add_edges_from(list(graph.edges)[:9])
    for each in (graph, parallel):
        assert_same(nx.hits(each, **ours), nx.hits(each, tol=0), False)


def first_of_the_busiest(graph):
    """NetworkX's own choice among edges that tie depends on how their sums were rounded."""
    scores = nx.edge_betweenness_centrality(graph)
    return next(edge for edge, score in scores.items() if score > max(scores.values()) - 1e-12)


@pytest.mark.parametrize("seed", SEEDS[::4])
def test_girvan_newman_splits_as_networkx_does(client, seed):
    graph = random_graph(seed)
    theirs = list(nx.community.girvan_newman(graph, first_of_the_busiest))
    for each in (graph, graph.to_directed()):
        assert list(nx.community.girvan_newman(each, backend="edgewise", client=client)) == theirs


@pytest.mark.parametrize("seed", SEEDS[:24])
def test_propagated_labels_are_those_that_most_neighbours_have(client, seed):
    graph = random_graph(seed)
    pairs = list(graph.edges())
    votes = {"fast_label_propagation_communities": pairs + [(v, u) for u, v in pairs if u != v]}
    if not graph.is_directed():
        votes["asyn_lpa_communities"] = [(u, v) for u in graph for v in graph[u]]
    for name, voters in votes.items():
        found = list(FUNCTIONS[name](graph, seed=seed, backend="edgewise", client=client))
        assert nx.community.is_partition(graph, found)
        label = {node: number for number, members in enumerate(found) for node in members}
        for node in graph:
            counts = collections.Counter(label[v] for u, v in voters if u == node)
            assert counts[label[node]] == max(counts.values(), default=0)


@pytest.mark.parametrize("seed", SEEDS[:24:2])
def test_leiden_communities_are_connected_repeatable_and_as_good_as_louvains(client, seed):
    graph = random_graph(seed)
    options = {"weight": "hops", "resolution": 1.25, "seed": seed}
    found = nx.community.leiden_communities(graph, **options, backend="edgewise", client=client)
    assert found == nx.community.leiden_communities(graph.copy(), **options, backend="edgewise")
    assert all(nx.is_connected(graph.subgraph(members)) for members in found)
    ours, louvains = (
        nx.community.modularity(graph, partition, "hops", 1.25)
        for partition in (found, nx.community.louvain_communities(graph, **options))
    )
    assert ours > louvains - 0.05
