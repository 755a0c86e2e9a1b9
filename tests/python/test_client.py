"""Lazy steps, futures, and the lives of clusters."""

import concurrent.futures
import os
import signal
import subprocess
import threading

import pandas as pd
import pytest

import edgewise
from support import (
    BUILD,
    BUSIEST,
    HARBOUR,
    PROGRAM,
    endless,
    grid,
    has_ended,
    output_of,
    python,
    rows,
    until,
)


def test_steps_run_only_when_computed(client):
    graph = client.graph([(1, 2), (2, 3), (3, 4), (8, 9)])
    jobs = len(client.jobs())
    top = graph.largest_component().edge_betweenness(normalized=True).top(1)
    assert "broadcast" in top.explain()
    assert top.explain(dot=True).startswith("digraph")
    assert len(client.jobs()) == jobs
    assert rows(top.compute()) == [[2, 3, 4 / 6]]


def test_tables_that_are_computed_together_are_one_job(client):
    graph = client.graph(HARBOUR, weighted=True)
    busiest = graph.edge_betweenness().top(2)
    futures = client.compute([busiest, graph.filter_edges(busiest, invert=True).components()])
    top, districts = client.gather(futures)
    assert futures[0].id == futures[1].id
    assert rows(top) == BUSIEST
    assert districts.vertex[districts.component == 1].tolist() == ["North Bridge"]


def test_subgraphs_are_chosen_by_list_or_by_score(client):
    path = client.graph([(1, 2), (2, 3), (3, 4), (4, 5)])

    def vertices(graph):
        return graph.components().compute().vertex.tolist()

    assert vertices(path.induced_subgraph([4, 2])) == [2, 4]
    assert vertices(path.induced_subgraph([4, 2], invert=True)) == [1, 3, 5]
    assert vertices(path.induced_subgraph([])) == []
    assert vertices(path.induced_subgraph([], invert=True)) == [1, 2, 3, 4, 5]
    assert vertices(path.induced_subgraph(path.bfs(source=1), at_most=1)) == [1, 2]


def test_each_algorithm_is_a_method_and_a_function(client):
    graph = client.graph([(1, 2), (2, 3)], vertices=[9])
    expected = {
        "betweenness": [0, 0, 1, 0],
        "closeness": [0, 4 / 9, 2 / 3, 4 / 9],
        "clustering": [0, 0, 0, 0],
        "components": [0, 1, 1, 1],
        "harmonic": [0, 1.5, 2, 1.5],
        "core_number": [0, 1, 1, 1],
        "degree": [0, 1, 2, 1],
        "eigenvector": [0, 0.5, 0.5**0.5, 0.5],
        "girvan_newman": [0, 1, 1, 1],
        "jaccard": [0, 0],
        "label_propagation": [9, 2, 2, 2],
        "leiden": [0, 1, 1, 1],
        "strong_components": [0, 1, 1, 1],
        "triangles": [0, 0, 0, 0],
    }
    for name, values in expected.items():
        assert getattr(graph, name)().compute().iloc[:, -1].tolist() == pytest.approx(values)
        assert name in edgewise.__all__
    assert graph.bfs(source=1).compute().depth.tolist() == [pd.NA, 0, 1, 2]
    assert graph.sssp(source=1).compute().distance.tolist() == [float("inf"), 0, 1, 2]
    assert graph.pagerank().compute().pagerank.sum() == pytest.approx(1)


def test_columns_of_several_types_and_several_tables(processes):
    processes.program = BUILD / "bin" / "edgewise-extended"
    processes.coordinator()
    processes.worker("only")
    graph = processes.client().graph([(1, 2), (2, 3), (3, 4), (4, 5), (5, 6)])
    run = graph.run("cut-busiest")
    assert run.compute().component.dtype == "int64"
    assert rows(run.table("cuts").compute()) == [[3, 4, 9]]
    powers = graph.run("nested", powers=[1, 2])
    assert rows(powers.top(1, by="power_2").compute()) == [[5, "even", -2, 4]]
    assert graph.induced_subgraph(powers, by="power_1", at_least=0).info().vertices == 1


def test_a_named_graph_is_there_for_other_clients_and_the_command_line(client):
    client.graph([(1, 2)], "pair")
    with pytest.raises(edgewise.AlreadyExistsError):
        client.graph([(1, 3)], "pair")
    job = client.graph([(1, 3)], "pair", replace=True).edge_betweenness().submit().id
    with edgewise.Client(client.cluster.address) as other:
        assert [graph.name for graph in other.graphs()] == ["pair"]
        assert rows(other.future(job, id_type=int).result()) == [[1, 3, 1]]
        assert other.stored_graph("pair").stored.edges == 1
    assert "pair" in output_of(PROGRAM, "graphs", "--coordinator", client.cluster.address)
    client.drop("pair")
    with pytest.raises(edgewise.NotFoundError):
        client.stored_graph("pair")


def test_a_graph_without_a_name_goes_with_the_last_step_on_it(client):
    graph = client.graph([(1, 2)])
    name, table = graph.stored.name, graph.edge_betweenness()
    del graph
    assert len(table.compute()) == 1
    del table
    with pytest.raises(edgewise.NotFoundError):
        until(lambda: client.stored_graph(name) is None)


def test_a_future_times_out_and_is_cancelled(client):
    future = endless(client).submit()
    ended = threading.Event()
    future.add_done_callback(lambda _: ended.set())
    with pytest.raises(TimeoutError):
        future.result(timeout=0.01)
    assert not future.done()
    assert future.cancel()
    ended.wait()
    assert future.status == "cancelled"
    with pytest.raises(concurrent.futures.CancelledError):
        future.result()


def test_a_finished_job_cannot_be_cancelled(client):
    future = client.graph([(1, 2)]).betweenness().submit()
    assert future.exception() is None
    assert not future.cancel()
    assert len(future.result()) == 2


def test_ctrl_c_ends_the_bar_and_cancels_the_job(client):
    code = """
import signal, sys, edgewise, support
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    support.endless(edgewise.Client(sys.argv[1])).compute(progress=True)
except KeyboardInterrupt:
    print("interrupted")
"""
    earlier = {job.id for job in client.jobs()}
    with python(code, client.cluster.address, stderr=subprocess.PIPE) as process:
        assert "%|" in next(line for line in process.stderr if "edge-betweenness" in line)
        process.send_signal(signal.SIGINT)
        assert process.communicate()[0] == "interrupted\n"
    (job,) = {job.id for job in client.jobs()} - earlier
    assert client.future(job).cancelled()


def test_threads_share_a_client(client):
    def middle(length):
        path = client.graph([(i, i + 1) for i in range(2 * length)])
        return rows(path.betweenness().top(1).compute())

    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        assert list(pool.map(middle, range(1, 9))) == [[[n, n * n]] for n in range(1, 9)]


def test_a_client_stops_only_a_cluster_of_its_own():
    with edgewise.Client() as client:
        (worker,) = client.status().workers[:1]
        with edgewise.Client(client.cluster):
            pass
        assert client.status().root == worker.name
    with pytest.raises(edgewise.Error, match="closed"):
        client.cluster.get_client()
    with pytest.raises(edgewise.Error, match="closed"):
        client.status()


@pytest.mark.parametrize("ending", ["pass", "os.kill(os.getpid(), 9)"])
def test_a_local_cluster_ends_with_python(ending):
    code = f"""
import os, edgewise
client = edgewise.LocalCluster(2, device="cpu").get_client()
print(client.cluster.address, *(worker.pid for worker in client.status().workers), flush=True)
{ending}
"""
    with python(code) as process:
        address, *pids = process.stdout.readline().split()
    assert len(pids) == 2
    until(lambda: all(map(has_ended, pids)) and not os.path.exists(address.removeprefix("unix:")))


def test_a_cluster_that_cannot_start_says_why():
    with pytest.raises(edgewise.InvalidArgumentError, match="--workers"):
        edgewise.LocalCluster(workers=0)


def test_a_job_that_cannot_fit_is_refused():
    with pytest.raises(edgewise.ResourceExhaustedError, match="memory"):
        edgewise.edge_betweenness(grid(200), memory_limit="1M", device="cpu")


def test_a_waiting_client_outlasts_its_coordinator(processes, tmp_path, caplog):
    state = f"--state-dir={tmp_path / 'state'}"
    coordinator = processes.coordinator(state)
    future = processes.client().graph(HARBOUR, weighted=True).edge_betweenness().top(2).submit()
    with concurrent.futures.ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(future.result)
        coordinator.kill()
        coordinator.wait()
        until(lambda: "trying again" in caplog.text or waiting.done())
        processes.coordinator(state)
        processes.worker("late")
        assert rows(waiting.result()) == BUSIEST


def test_a_client_gives_up_on_a_coordinator_that_stays_away(processes):
    coordinator = processes.coordinator()
    client = processes.client(reconnect_timeout=0.3)
    coordinator.kill()
    coordinator.wait()
    for attempt in (client.status, processes.client):
        with pytest.raises(edgewise.UnavailableError, match="no answer"):
            attempt()


def test_a_token_is_needed_and_never_sent_far_in_the_clear(processes, tmp_path):
    token = tmp_path / "token"
    token.write_text(32 * "s")
    processes.coordinator(f"--token-file={token}")
    with pytest.raises(edgewise.UnauthenticatedError):
        processes.client()
    assert processes.client(token_file=token).graph(HARBOUR).stored.edges == 16
    with pytest.raises(edgewise.InvalidArgumentError, match="unencrypted"):
        edgewise.Client("nowhere.invalid:1", token_file=token)


def test_importing_the_package_loads_nothing_heavy():
    with python("import sys, edgewise._networkx_info; print(*sys.modules)") as process:
        loaded = set(process.stdout.read().split())
    assert "edgewise" in loaded
    assert not loaded & {"edgewise._native", "numpy", "pandas"}
