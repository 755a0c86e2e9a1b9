"""An upload is reused for as long as it is true to the graph, and no longer."""

import copy
import gc
import multiprocessing
import pickle
import pickletools
import weakref
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import pytest

import edgewise
from edgewise._networkx import _uploads
from support import until

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.fixture
def uploads(monkeypatch):
    """The names of the graphs that have been uploaded."""
    names, upload = [], edgewise.Client.graph

    def watched(*args, **kwargs):
        graph = upload(*args, **kwargs)
        names.append(graph.stored.name)
        return graph

    monkeypatch.setattr(edgewise.Client, "graph", watched)
    return names


def ring(kind=nx.Graph):
    graph = nx.cycle_graph(6, kind)
    nx.set_edge_attributes(graph, 2, "km")
    return graph


def check(graph, client=None, weight="km"):
    ours = nx.shortest_path_length(graph, 0, weight=weight, backend="edgewise", client=client)
    assert ours == nx.shortest_path_length(graph, 0, weight=weight)
    return ours


def has(client, name):
    try:
        client.stored_graph(name)
    except edgewise.NotFoundError:
        return False
    return True


def test_functions_share_an_upload_for_each_weight_and_direction(client, uploads):
    graph, ours = ring(nx.DiGraph), {"backend": "edgewise", "client": client}
    for _ in range(2):
        nx.betweenness_centrality(graph, **ours)
        nx.is_weakly_connected(graph, **ours)
        nx.closeness_centrality(graph, distance="km", **ours)
        dict(nx.all_pairs_dijkstra_path_length(graph, weight="km", **ours))
        nx.ancestors(graph, 0, **ours)
        assert len(uploads) == 3
    assert client.jobs() == []


def test_the_default_cluster_keeps_uploads_too(uploads):
    graph = ring()
    check(graph)
    edgewise.components([(1, 2), (2, 3), (3, 4)], threads=1)  # That starts another engine.
    check(graph)
    assert len(uploads) == 2


def test_an_engine_that_may_not_stay_idle_lasts_as_long_as_its_uploads(
    uploads, monkeypatch, tmp_path
):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    monkeypatch.setattr(_uploads, "resident_client", lambda: None)  # As where there are GPUs.
    graph = ring()
    check(graph)
    check(graph)
    cluster = weakref.ref(_uploads.default_client().cluster)
    assert len(uploads) == 1
    assert cluster() is not None
    graph.__networkx_cache__.clear()
    gc.collect()
    assert cluster() is None


def test_a_cluster_that_the_environment_names_has_uploads_of_its_own(client, uploads, monkeypatch):
    graph = ring()
    check(graph)
    monkeypatch.setenv("EDGEWISE_COORDINATOR", client.cluster.address)
    check(graph)
    check(graph)
    assert len(uploads) == 2
    assert has(client, uploads[1])


def add_halfway(graph):
    with pytest.raises(nx.NetworkXError):
        graph.add_edges_from([(0, 3), ()])


def first_edge(graph):
    return next(iter(graph.edges(data=True)))[2]


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize(
    "change",
    [
        lambda graph: graph.add_edge(0, 3),
        lambda graph: graph.remove_node(1),
        lambda graph: nx.relabel_nodes(graph, {1: "one"}, copy=False),
        lambda graph: first_edge(graph).update(km=9),
        lambda graph: first_edge(graph).clear(),
        add_halfway,
    ],
)
def test_a_change_is_seen_and_frees_the_old_upload(client, uploads, kind, change):
    graph = ring(kind)
    before = check(graph, client)
    change(graph)
    assert check(graph, client) != before
    gc.collect()
    until(lambda: not has(client, uploads[0]))


def test_a_weight_that_only_changes_its_type_is_seen(client):
    graph = ring()
    assert type(check(graph, client)[1]) is int
    graph[0][1]["km"] = 2.0
    assert type(check(graph, client)[1]) is float


def test_a_view_follows_its_graph_and_its_filter(client, uploads):
    graph, hidden = ring(), set()
    view = nx.subgraph_view(graph, filter_node=lambda node: node not in hidden)
    seen = [check(view, client)]
    assert (check(view, client), len(uploads)) == (seen[0], 1)
    for change in (
        lambda: nx.double_edge_swap(graph, seed=1),
        lambda: first_edge(graph).update(km=9),
        lambda: hidden.add(next(iter(graph[0]))),
    ):
        change()
        assert check(view, client) not in seen
        seen.append(check(view, client))


def test_a_subclass_need_not_empty_the_cache(client):
    class Turning(nx.DiGraph):
        def turn(self):
            self._succ, self._pred = self._pred, self._succ

    graph = ring(Turning)
    before = check(graph, client)
    graph.turn()
    assert check(graph, client) != before


def test_the_upload_goes_with_the_graph_or_its_cache(client, uploads):
    graph, other = ring(), ring()
    check(graph, client)
    check(other, client)
    assert all(has(client, name) for name in uploads)
    del graph
    other.__networkx_cache__.clear()
    gc.collect()
    until(lambda: not any(has(client, name) for name in uploads))


@pytest.mark.parametrize("everywhere", [False, True])
def test_nothing_is_kept_where_caching_is_off(client, uploads, everywhere):
    graph = ring()
    if not everywhere:
        graph.__networkx_cache__ = None
    with nx.config(cache_converted_graphs=not everywhere):
        check(graph, client)
        check(graph, client)
    assert len(uploads) == 2
    until(lambda: not any(has(client, name) for name in uploads))


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda g: pickle.loads(pickle.dumps(g))]
)
def test_a_copy_goes_its_own_way(client, clone):
    graph = ring()
    check(graph, client)
    other = clone(graph)
    other[0][1]["km"] = 9
    assert check(other, client)[1] == 9
    check(graph, client)


def test_a_pickle_needs_no_edgewise(client):
    graph = ring()
    check(graph, client)
    words = [word for _, word, _ in pickletools.genops(pickle.dumps(graph))]
    assert not [word for word in words if str(word).startswith("edgewise.")]


def test_a_forked_child_uploads_for_itself(uploads):
    graph = ring()
    check(graph)
    child = multiprocessing.get_context("fork").Process(target=check, args=[graph])
    child.start()
    child.join()
    assert child.exitcode == 0
    check(graph)
    assert len(uploads) == 1


def test_a_closed_client_or_a_lost_upload_costs_only_another_upload(client, uploads):
    graph = ring()
    with edgewise.Client(client.cluster) as brief:
        check(graph, brief)
    check(graph, client)
    client.drop(uploads[-1])
    check(graph, client)
    check(graph, client)
    assert len(uploads) == 3


def test_threads_share_a_graph(client):
    graph = ring()
    with nx.config(warnings_to_ignore={"cache"}), ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda weight: check(graph, client, weight), [None, "km"] * 20))
