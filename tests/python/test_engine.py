"""The engine in Python's own process."""

import ast
import graphlib
import os
import signal
import subprocess
import threading
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import edgewise
from support import BUSIEST, HARBOUR, endless, grid, python, rows, until


@pytest.fixture
def own():
    with edgewise.LocalCluster(device="cpu") as cluster, cluster.get_client() as client:
        yield client


def test_a_call_starts_no_process_and_opens_no_socket():
    code = """
import glob, os, edgewise, support
edgewise.edge_betweenness(support.HARBOUR, device="cpu")
client = edgewise.LocalCluster(device="cpu").get_client()
client.graph([(1, 2)]).pagerank().compute()
print(client.status().workers[0].pid == os.getpid())
print([os.readlink(fd) for fd in glob.glob("/proc/self/fd/*") if os.path.exists(fd)])
print([open(path).read() for path in glob.glob("/proc/self/task/*/children")])
print("libucs" in open("/proc/self/maps").read())
"""
    with python(code, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        is_here, descriptors, children, has_ucx = map(ast.literal_eval, process.stdout)
    assert is_here
    assert not [name for name in descriptors if name.startswith("socket")]
    assert not any(children)
    assert not has_ucx


def test_calls_leave_nothing_in_the_engine_that_they_share():
    from edgewise._one_call import _resident

    edgewise.betweenness([(1, 2), (2, 3)], device="cpu")
    with pytest.raises(edgewise.InvalidArgumentError, match="rounding loses it"):
        lost = [(1, 2, 1 / 3), (2, 3, 1e-30), (3, 1, 5), (3, 4, 1)]
        edgewise.betweenness(lost, weighted=True, largest_component=True, device="cpu")
    resident = _resident(os.getpid(), device="cpu")
    assert resident.jobs() == []
    until(lambda: not resident._session.leases._held)


def test_columns_are_the_memory_of_the_engine_and_may_be_changed(own):
    future = own.graph([(1, 2), (2, 3)]).edge_betweenness().submit()
    frame = future.result()
    for name in frame:
        array = frame[name].to_numpy()
        while isinstance(array, np.ndarray):
            assert not array.flags.owndata
            array = array.base
    frame.loc[0, "edge_betweenness"] = -1
    assert rows(future.result()) == [[1, 2, 2], [2, 3, 2]]


def test_other_threads_run_while_a_file_is_read(tmp_path):
    os.mkfifo(pipe := tmp_path / "edges.csv")
    writer = threading.Timer(0.01, pipe.write_text, [HARBOUR.read_text()])
    writer.start()
    assert rows(edgewise.edge_betweenness(pipe, weighted=True, top=2)) == BUSIEST


def test_ctrl_c_cancels_a_job_and_the_engine_goes_on(own):
    def interrupt():
        until(lambda: any(job.progress > 0 for job in own.jobs()))
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        endless(own).compute()
    signal.signal(signal.SIGINT, earlier)
    assert own.future(own.jobs()[0].id).cancelled()
    assert len(own.graph([(1, 2)]).betweenness().compute()) == 2


def test_ctrl_c_ends_a_read_that_is_stuck(tmp_path):
    code = """
import signal, sys, edgewise
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    edgewise.betweenness(sys.argv[1])
except KeyboardInterrupt:
    print("interrupted")
"""
    os.mkfifo(pipe := tmp_path / "edges.csv")
    with python(code, pipe) as process, pipe.open("w"):
        process.send_signal(signal.SIGINT)
        assert process.communicate()[0] == "interrupted\n"
    assert process.returncode == 0


def test_python_ends_in_good_order_while_a_thread_waits_for_a_job():
    code = """
import edgewise, support
future = support.endless(edgewise.Client()).submit()
future.add_done_callback(lambda _: None)
support.until(lambda: future.report().progress > 0)
"""
    with python(code) as process:
        assert process.wait() == 0


def test_a_forked_child_has_an_engine_of_its_own():
    code = """
import multiprocessing, edgewise
client = edgewise.Client()
def ranks(size):
    try:
        client.jobs()
    except edgewise.Error as error:
        star = [(0, v) for v in range(1, size)]
        return len(edgewise.pagerank(star)), "another process" in str(error)
edgewise.pagerank([(1, 2)])
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(pool.map(ranks, [4, 5000]))
"""
    with python(code) as process:
        assert process.communicate()[0] == "[(4, True), (5000, True)]\n"


def test_a_timeout_holds_while_the_coordinator_is_away(processes):
    coordinator = processes.coordinator()
    future = processes.client().graph(HARBOUR).betweenness().submit()
    coordinator.send_signal(signal.SIGSTOP)
    with pytest.raises(TimeoutError):
        future.result(timeout=0.01)
    coordinator.send_signal(signal.SIGCONT)


def test_a_subgraph_knows_its_own_size(own):
    part = own.graph([(1, 2), (2, 3), (8, 9)]).largest_component()
    assert "not computed yet" in repr(part)
    assert (part.info().vertices, part.info().edges, part.stored.edges) == (3, 2, 3)
    assert "3 vertices, 2 edges" in repr(part)


def without_its_busiest_edge(graph):
    return graph.filter_edges(graph.edge_betweenness().top(1), invert=True)


def test_a_loop_that_persists_runs_each_round_once_and_as_one_that_does_not(client):
    lazy = kept = client.graph(grid(6))
    earlier = {job.id for job in client.jobs()}
    for _ in range(8):
        lazy, kept = without_its_busiest_edge(lazy), without_its_busiest_edge(kept).persist()
    assert len({job.tasks for job in client.jobs() if job.id not in earlier}) == 1
    assert kept.stored.edges == 60 - 8
    pd.testing.assert_frame_equal(
        kept.edge_betweenness().compute(), lazy.edge_betweenness().compute()
    )


def test_a_kept_graph_takes_the_tables_of_its_relatives_and_may_have_a_name(client):
    path = client.graph([(8, 9), (1, 2), (2, 3), (3, 4)])
    main = path.largest_component().persist("main")
    middle = main.filter_edges(path.edge_betweenness().top(1)).edge_betweenness().compute()
    assert rows(middle) == [[2, 3, 1]]
    assert path.induced_subgraph(main.betweenness(), at_least=1).info().vertices == 2
    assert client.stored_graph("main").stored.vertices == 4
    with pytest.raises(edgewise.InvalidArgumentError, match="different stored graphs"):
        main.filter_edges(client.graph([(1, 2)]).edge_betweenness()).info()


def test_steps_that_run_one_after_another_need_the_memory_of_one():
    with edgewise.LocalCluster(device="cpu", memory_limit="2M") as cluster:
        graph = cluster.get_client().graph(grid(25))
        for _ in range(30):
            graph = without_its_busiest_edge(graph)
        assert graph.info().edges == 1200 - 30


def test_a_subgraph_is_charged_its_own_size():
    with edgewise.LocalCluster(device="cpu", memory_limit="20M") as cluster:
        graph = cluster.get_client().graph(grid(200))
        with pytest.raises(edgewise.ResourceExhaustedError):
            graph.betweenness().compute()
        depths = graph.bfs(source=0)
        assert len(graph.induced_subgraph(depths, at_most=3).betweenness().compute()) == 10
        with pytest.raises(edgewise.ResourceExhaustedError):
            graph.induced_subgraph(depths, at_least=3).betweenness().compute()


SEEDS = {0: 3.0, 33: 1.0}


@pytest.mark.parametrize(
    "table",
    [
        SEEDS,
        pd.Series(SEEDS),
        pd.DataFrame({"x": SEEDS}),
        pd.DataFrame({"x": SEEDS}).rename_axis("member"),
        pd.DataFrame({"weight": [3, 1], "note": ["a", "b"], "node": [0, 33]}),
        pd.DataFrame([[0, 2], [33, 1], [0, 1]]),
    ],
)
def test_a_side_table_may_be_a_dict_a_series_or_a_frame(client, table):
    club = nx.karate_club_graph()
    expected = nx.pagerank(club, personalization=SEEDS, tol=1e-14, max_iter=1000)
    ranks = edgewise.pagerank(club, weighted=True, personalization=table, client=client)
    assert dict(rows(ranks)) == pytest.approx(expected, abs=1e-9)


def test_a_side_table_may_outgrow_a_message_and_name_vertices_outside_the_subgraph(processes):
    processes.coordinator()
    processes.worker("only")
    graph = processes.client().graph([(1, 2), (2, 3), (8, 9)]).largest_component()
    table = pd.DataFrame({"vertex": [9] * 500_000 + [2], "weight": 1.0})
    ranks = graph.pagerank(personalization=table, damping=0).compute()
    assert rows(ranks) == [[1, 0], [2, 1], [3, 0]]


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ({7: 1}, "no vertex '7'"),
        ({1: -1}, "not negative"),
        ({1: 0}, "no vertex of the graph a weight above 0"),
        ({1: None}, "has no weight"),
        ({1: "much"}, "is a number"),
        ({}, "has no rows"),
    ],
)
def test_a_bad_side_table_is_refused(own, table, words):
    with pytest.raises(edgewise.InvalidArgumentError, match=words):
        own.graph([(1, 2)]).pagerank(personalization=table).compute()
    assert len(own.graph([(1, 2)]).pagerank().compute()) == 2


def test_the_modules_import_each_other_in_no_circle():
    needs = {
        f"edgewise.{path.stem}": {
            node.module
            for node in ast.walk(ast.parse(path.read_text()))
            if isinstance(node, ast.ImportFrom)
        }
        for path in Path(edgewise.__file__).parent.glob("_[a-z]*.py")
    }
    assert "edgewise._client" in needs["edgewise._one_call"]
    graphlib.TopologicalSorter(needs).prepare()
