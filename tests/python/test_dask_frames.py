"""Dask DataFrames go to the cluster and come back by partitions."""

import os
import pickle
import signal
import sys
from pathlib import Path

import cloudpickle
import dask
import dask.dataframe as dd
import distributed
import numpy as np
import pandas as pd
import pytest

import edgewise
from edgewise import _dask_upload, _route
from support import HARBOUR, grid, rows, until

cloudpickle.register_pickle_by_value(sys.modules[__name__])

ROADS = pd.read_csv(HARBOUR, comment="#")


@pytest.fixture(scope="module")
def dask_client():
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=2, **local) as cluster,
        distributed.Client(cluster, set_as_default=False) as own,
    ):
        yield own


@pytest.fixture
def beside(dask_client):
    with dask.config.set(scheduler=dask_client), edgewise.on_dask(dask_client, device="cpu") as own:
        yield own


@pytest.fixture
def nothing_through_the_client(monkeypatch):
    """Dask's workers are other processes, which this does not reach."""
    monkeypatch.setattr(dd.DataFrame, "compute", None)
    monkeypatch.setattr(_dask_upload, "rows_of_columns", only_empty(_dask_upload.rows_of_columns))


def only_empty(function):
    def check(options, **columns):
        assert len(columns["source"]) == 0
        return function(options, **columns)

    return check


def parts_of(frame, count, before=lambda number: None):
    def load(number):
        before(number)
        return frame.iloc[len(frame) * number // count : len(frame) * (number + 1) // count]

    return dd.from_delayed(list(map(dask.delayed(load), range(count))), meta=frame.iloc[:0])


def test_partitions_give_the_bytes_of_the_whole_frame_in_any_order(
    beside, tmp_path, nothing_through_the_client
):
    edges = grid(12).sample(frac=1, random_state=1).assign(weight=lambda f: f.index % 7 / 10 + 0.1)
    edges = pd.concat([edges, edges[:9].assign(weight=0.2)], ignore_index=True)
    noted = tmp_path / "computed"

    def last_first(number):
        if number == 0:
            until(noted.exists)
        with noted.open("a") as file:
            print(number, file=file)

    table = beside.graph(parts_of(edges, 5, last_first), weighted=True).edge_betweenness()
    order = noted.read_text().split()
    assert (order[0] != "0", sorted(order)) == (True, list("01234"))
    expected = edgewise.edge_betweenness(edges, weighted=True)
    assert table.compute().equals(expected)
    shares = table.to_dask(4)
    assert shares.npartitions == 4
    assert pd.concat(dask.compute(*shares.to_delayed()), ignore_index=True).equals(expected)


def test_a_lost_worker_costs_a_retry_and_no_edge_comes_twice(
    beside, tmp_path, nothing_through_the_client
):
    edges, died = grid(20), tmp_path / "died"

    def die_once(number):
        if number == 5 and not died.exists():
            died.touch()
            os.kill(os.getpid(), signal.SIGKILL)

    graph = beside.graph(parts_of(edges, 12, die_once), multigraph=True)
    assert died.exists()
    assert graph.info().edges == len(edges)
    assert graph.degree().compute().equals(edgewise.degree(edges))


def test_no_secret_is_in_the_tasks(beside):
    frame = beside.graph(ROADS).degree().to_dask()
    assert beside._access.token().encode() not in pickle.dumps(frame)
    assert len(frame) == len(edgewise.degree(ROADS))


def test_workers_of_dask_use_files_of_their_own(beside, nothing_through_the_client):
    token = Path(beside._access.token_file)
    token.rename(token.with_name("moved"))  # As on another machine.
    assert beside.graph(parts_of(ROADS, 3)).info().edges == len(ROADS)


def test_only_the_needed_columns_are_read(client, tmp_path, monkeypatch):
    ROADS.assign(note="x").to_parquet(tmp_path / "roads.parquet")
    seen = []
    send = _dask_upload._Upload._send

    def spy(self, connection, number, partition):
        seen.append(list(partition))
        return send(self, connection, number, partition)

    monkeypatch.setattr(_dask_upload._Upload, "_send", spy)
    client.graph(dd.read_parquet(tmp_path / "roads.parquet"), "named", replace=True)
    assert seen == [list(ROADS)[:2]]


FRAMES = {
    "text": ROADS,
    "categories": ROADS.astype("category"),
    "an index": ROADS.set_index(ROADS.columns[0]).sort_index(),
    "names that say little": grid(4).set_axis(["gene1", "gene2"], axis=1),
    "small integers": grid(4).astype("int8") - 5,
    "large integers": grid(4).astype("uint64") + np.uint64(2**63),
    "floats": grid(4) / 2,
    "types": grid(4).assign(Type=["Directed", "Undirected"] * 12),
    "tuples": grid(4).map(lambda id: divmod(id, 4)),
    "no rows": grid(4)[:0],
    "a matrix": pd.DataFrame(1 - np.eye(3), list("abc"), list("abc")),
}


@pytest.mark.parametrize("name", FRAMES)
def test_a_frame_is_read_as_in_pandas(client, name):
    frame = FRAMES[name]
    with dask.config.set({"dataframe.convert-string": False}):
        graph = client.graph(parts_of(frame, 30))
    expected = rows(client.graph(frame).edge_betweenness().compute())
    assert rows(graph.edge_betweenness().compute()) == expected
    assert rows(graph.edge_betweenness().to_dask(3).compute()) == expected


def test_categories_that_dask_does_not_know_yet_come_back_as_their_values(client):
    graph = client.graph(dd.from_pandas(grid(3), npartitions=3).astype("category"))
    assert graph.degree().compute().equals(client.graph(grid(3)).degree().compute())


def test_listed_vertices_keys_and_kept_columns(client):
    edges = pd.DataFrame({"u": [1, 1, 2], "v": [2, 2, 3], "key": [0, 1, 0]})
    graph = client.graph(parts_of(edges, 2), multigraph=True, vertices=[9])
    assert rows(graph.degree(without=[(1, 2, 1)]).compute()) == [[9, 0], [1, 1], [2, 2], [3, 1]]
    kept = edgewise.edge_betweenness(parts_of(edges, 2), keep_columns="all", client=client)
    assert list(kept) == ["u", "v", "key", "edge_betweenness"]


def test_bad_rows_are_named_and_leave_nothing(client):
    edges = grid(4).assign(weight=1.0)
    edges.loc[13, "weight"] = np.nan
    with pytest.raises(edgewise.InvalidArgumentError, match="partition 2: row 1 has no weight"):
        client.graph(parts_of(edges, 4), "bad", weighted=True)
    with pytest.raises(edgewise.InvalidArgumentError, match=r"row 13, from .* is negative"):
        client.graph(parts_of(edges.fillna(-1), 4), "bad", weighted=True)
    assert "bad" not in [info.name for info in client.graphs()]


def test_what_dask_cannot_reach_goes_through_the_client(client, monkeypatch, caplog):
    with edgewise.LocalCluster(dashboard=False) as another:
        wrong = _route.Route(_route.Access(another.address), 0)
        monkeypatch.setattr(client._session, "route", lambda: wrong)
        frame = client.graph(parts_of(ROADS, 3)).degree().to_dask(2)
    assert rows(frame.compute()) == rows(edgewise.degree(ROADS))
    assert "3 partitions go through this process" in caplog.text
    assert "the table goes through this process" in caplog.text


def test_a_restart_of_the_coordinator_costs_only_time(processes):
    running = [processes.coordinator("--state-dir", processes.address_file.with_name("state"))]
    own = processes.client()

    def restart_once(number):
        if number == 2 and len(running) == 1:
            running[0].kill()
            running[0].wait()
            running.append(processes.coordinator(*running[0].args[5:7]))

    with dask.config.set(scheduler="synchronous"):
        assert own.graph(parts_of(ROADS, 4, restart_once)).info().edges == len(ROADS)
    assert len(running) == 2


def test_a_frame_keeps_its_local_cluster_alive():
    frame = edgewise.Client().graph(ROADS).degree().to_dask()
    assert rows(frame.compute()) == rows(edgewise.degree(ROADS))
