"""Work that was stopped goes on."""

import signal

import pytest

import edgewise
from support import HARBOUR, grid, python, until

CALL = """
import sys, edgewise, support
edgewise.edge_betweenness(
    support.grid(150), threads=1, device="cpu", state_dir=sys.argv[1], checkpoint_interval=0.1
)
"""


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_call_goes_on_from_where_another_process_was_stopped(ending, tmp_path, caplog):
    with python(CALL, tmp_path) as stopped:
        until(lambda: list(tmp_path.rglob("*.checkpoint")))
        stopped.send_signal(ending)

    resumed = edgewise.edge_betweenness(grid(150), device="cpu", state_dir=tmp_path)
    assert "going on from a checkpoint" in caplog.text
    assert resumed.equals(edgewise.edge_betweenness(grid(150), device="cpu", no_state=True))
    assert not list(tmp_path.rglob("*.checkpoint"))


def test_a_cluster_that_is_closed_saves_its_running_jobs(tmp_path):
    with edgewise.LocalCluster(threads=1, device="cpu", state_dir=tmp_path) as cluster:
        job = cluster.get_client().graph(grid(150)).edge_betweenness().submit()
        until(lambda: job.report().progress > 0.2)
    assert list(tmp_path.rglob("*.checkpoint"))


def test_a_future_is_retried_and_forgotten(client):
    job = client.graph(grid(150)).edge_betweenness().submit()
    until(lambda: job.report().progress > 0.2)
    assert job.cancel()
    job.retry()
    assert job.report().resumed_from > 0.1
    assert job.result().equals(edgewise.edge_betweenness(grid(150), no_state=True))
    job.forget()
    with pytest.raises(edgewise.NotFoundError):
        job.result()


def test_a_timeout_holds_for_a_result_whose_coordinator_has_gone(processes):
    coordinator = processes.coordinator()
    processes.worker("ash")
    job = processes.client().graph(HARBOUR, "harbour").betweenness().submit()
    assert job.exception() is None
    coordinator.kill()
    with pytest.raises(TimeoutError):
        job.result(timeout=0.1)
