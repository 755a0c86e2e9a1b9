"""What a notebook shows of graphs, tables, futures and clusters."""

import html
import os
import re
import signal

import pandas as pd
import pytest

import edgewise
from support import HARBOUR

MARKUP = '<img src="x">'


def shown(thing):
    """The text of its card."""
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", thing._repr_html_())).split())


def test_a_graph_shows_its_size_and_kind(client):
    edges = pd.DataFrame({"from": [1, 2, 8], "to": [2, 3, 9], "km": 0.5, "name": "High St"})
    graph = client.graph(edges, "town", directed=True, weight_column="km")
    assert shown(graph) == (
        "Graph town Vertices 5 Edges 3 Direction directed Weights exact decimals "
        "Kept columns from, to, km, name"
    )
    assert shown(client.stored_graph("town")) == shown(graph)
    part = graph.induced_subgraph([9], invert=True).largest_component()
    assert "Vertices at most 5" in shown(part)
    assert shown(part).endswith(
        "induced-subgraph graph vertices=9, invert=True largest-component induced-subgraph"
    )
    part.info()
    assert "Vertices 3 Edges 2" in shown(part)


def test_a_table_shows_its_steps_and_starts_no_job(client):
    graph, jobs = client.graph(HARBOUR, weighted=True), len(client.jobs())
    table = graph.edge_betweenness(radius=[1, 2], trips=[("Market", "Mill", 3)]).top(2)
    text = shown(table)
    assert "16 edges, undirected, weighted" in text
    assert (
        "edge-betweenness graph radius=[1.0, 2.0], trips=1 row top edge-betweenness count=2" in text
    )
    assert text.endswith("columns source, target, edge_betweenness")
    assert "columns source, target" in shown(graph.girvan_newman().table("removals"))
    assert "filter-edges graph, top at_least=0.0" in shown(graph.filter_edges(table, at_least=0))
    assert len(client.jobs()) == jobs


def test_a_long_chain_of_steps_is_cut_short(client):
    graph = client.graph([(1, 2)])
    for _ in range(2000):
        graph = graph.largest_component()
    assert shown(graph).endswith("and 1,980 more")


def test_a_client_shows_its_cluster_and_a_future_its_job():
    with edgewise.LocalCluster(threads=1, device="cpu") as cluster:
        client = cluster.get_client()
        future = client.graph([(1, 2)], "pair").leiden().submit()
        future.result()
        assert "State done Progress 100% Figures modularity = 0" in shown(future)
        for thing in (client, cluster):
            assert re.search(
                r"Threads 0 \S+ \S+ cpu 1 Graphs .* pair 2 1 Jobs 1 done", shown(thing)
            )
            assert "not served until" in shown(thing)
        url, _, token = client.dashboard_link.partition("#token=")
        assert f'href="{url}"' in client._repr_html_()
        assert not token or token not in client._repr_html_() + cluster._repr_html_()


def test_the_token_is_never_shown(processes, tmp_path):
    (token := tmp_path / "token").write_text(32 * "s")
    processes.coordinator(f"--token-file={token}", "--dashboard-port=0")
    client = processes.client(token_file=token)
    url, _, secret = client.dashboard_link.partition("#token=")
    assert f'href="{url}"' in client._repr_html_()
    assert secret == 32 * "s"
    assert secret not in client._repr_html_() + repr(client)


def test_the_text_of_users_is_escaped(processes):
    processes.coordinator()
    client = processes.client()
    graph = client.graph(pd.DataFrame({"u": [MARKUP], "v": ["b"], MARKUP: [1]}), MARKUP)
    table = graph.bfs(source=MARKUP)
    for thing in (client, graph, table, table.top(1, by=MARKUP), graph.induced_subgraph([MARKUP])):
        assert MARKUP in shown(thing)
        assert "<img" not in thing._repr_html_()


def test_all_is_shown_after_it_is_closed():
    with edgewise.Client() as client:
        graph = client.graph([(1, 2)])
        future = (table := graph.degree()).submit()
    assert "Vertices 2" in shown(graph)
    assert "degree" in shown(table)
    for thing in (client, client.cluster, future):
        assert "closed" in shown(thing)


@pytest.mark.parametrize("ending", [signal.SIGSTOP, signal.SIGKILL])
def test_a_lost_coordinator_is_not_waited_for(processes, monkeypatch, ending):
    monkeypatch.setattr("edgewise._summaries._SECONDS_TO_ANSWER", 0.1)
    coordinator = processes.coordinator()
    client = processes.client()
    future = client.graph([(1, 2)], "pair").degree().submit()
    coordinator.send_signal(ending)
    os.waitid(os.P_PID, coordinator.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
    assert "no answer" in shown(client)
    assert "no answer" in shown(future)
