"""Frames, arrays and matrices follow the rules for files."""

import io
import os
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import scipy.sparse

import edgewise
from support import PROGRAM, output_of, rows

PATH = [[7, 8, 3], [8, 9, 4], [9, 5, 3]]
ENDS = {"u": [7, 8, 9], "v": [8, 9, 5]}
ROADS = Path(os.getenv("EDGEWISE_DATA", "")) / "roads"


@pytest.fixture
def scores(client):
    return lambda edges, **options: rows(edgewise.edge_betweenness(edges, client=client, **options))


def test_a_named_index_is_among_the_columns(scores, tmp_path):
    frame = pd.DataFrame(ENDS | {"key": 0, "osmid": [1, 2, 4], "length": 2.5})
    frame = frame.set_index(["u", "v", "key"])
    frame.to_parquet(tmp_path / "edges")
    for edges in (frame, frame.reset_index().set_index("u"), pa.table(frame), tmp_path / "edges"):
        assert scores(edges) == scores(edges, weight_column="length") == PATH
    with pytest.raises(edgewise.InvalidArgumentError, match="weight_column"):
        scores(frame, weighted=True)


def test_row_numbers_are_no_end(scores):
    frame = pd.DataFrame({"left": ENDS["u"], "right": ENDS["v"]})
    assert scores(pd.read_csv(io.StringIO(frame.to_csv()))) == PATH
    assert scores(frame.set_axis([4, 8, 2])) == PATH


def test_ends_that_nothing_names_are_asked_for(scores):
    frame = pd.DataFrame({"n": [1, 2, 3], "left": ENDS["u"], "right": ENDS["v"]})
    with pytest.raises(
        edgewise.InvalidArgumentError, match="column 'left' --target-column 'right'"
    ):
        scores(frame)
    assert scores(frame, source_column="left", target_column="right") == PATH


def test_a_column_of_types_is_believed(scores):
    frame = pd.DataFrame({"Source": [1, 2], "Target": [2, 3], "Type": ["Directed", "Undirected"]})
    assert scores(frame) == [[1, 2, 2], [2, 3, 2], [3, 2, 1]]
    assert scores(frame, directed=False) == [[1, 2, 2], [2, 3, 2]]


@pytest.mark.parametrize(("first", "second"), [(1, "1"), ("ash", "Ash"), ("2", "2.0")])
def test_ids_that_look_alike_need_a_rule(scores, first, second):
    edges = [("x", first), (second, "y")]
    with pytest.raises(edgewise.InvalidArgumentError, match="loose"):
        scores(edges)
    assert scores(edges, ids="loose") == [["x", first, 2], [first, "y", 2]]
    assert (
        scores(edges, ids="exact") == scores(nx.Graph(edges)) == [["x", first, 1], [second, "y", 1]]
    )


@pytest.mark.parametrize("nodes", ["abc", [0, 1, 2], [5, 3, 4, 9], range(6)])
def test_a_matrix_with_its_labels_is_read(scores, nodes):
    graph = nx.path_graph(nodes)
    frame = nx.to_pandas_adjacency(graph)
    for edges in (frame, pd.read_csv(io.StringIO(frame.to_csv()))):
        assert scores(edges) == scores(edges, weighted=True) == scores(graph)
    assert scores(frame[frame.columns[::-1]]) == scores(graph)


def test_a_square_array_is_a_matrix_if_that_is_plain_and_else_must_be_named(scores):
    both_ways = np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]])
    assert scores(both_ways) == scores(both_ways.tolist()) == [[0, 1, 2], [1, 2, 2]]
    one_way = np.triu(both_ways)
    with pytest.raises(edgewise.InvalidArgumentError, match="--format matrix"):
        scores(one_way)
    assert scores(one_way, format="matrix") == [[0, 1, 2], [1, 2, 2]]
    assert scores(one_way, format="edgelist") == [[0, 1, 1], [0, 0, 0]]
    assert scores(np.array([[1, 2, 5], [2, 3, 5], [3, 1, 5]])) == [[1, 2, 1], [2, 3, 1], [3, 1, 1]]


def test_a_stored_zero_is_no_edge_unless_it_may_be_a_weight(client, scores):
    matrix = scipy.sparse.csr_array(([2, 2, 0], ([0, 1, 0], [1, 2, 2])), shape=(3, 3))
    path = [[0, 1, 2], [1, 2, 2]]
    assert scores(matrix) == scores(matrix, weighted=True, zero_edges=False) == path
    with pytest.raises(edgewise.InvalidArgumentError, match=r"\(0, 2\) is a stored 0"):
        scores(matrix, weighted=True)
    found = edgewise.sssp(matrix, source=0, weighted=True, zero_edges=True, client=client)
    assert found.distance.tolist() == [0, 2, 0]
    assert matrix.nnz == 3


def test_a_float32_is_the_decimal_that_it_prints_as(scores, tmp_path):
    weights = np.array([0.1, 0.2, 0.3], np.float32)
    frame = pd.DataFrame({"u": [0, 1, 0], "v": [1, 2, 2], "weight": weights})
    frame[:1].to_parquet(tmp_path / "0.parquet")
    frame[1:].assign(weight=[0.2, 0.3]).to_parquet(tmp_path / "1.parquet")
    for edges in (
        frame,
        frame.astype({"weight": "category"}),
        frame.astype({"weight": "Float32"}),
        frame.convert_dtypes(dtype_backend="pyarrow"),
        list(zip(frame.u, frame.v, weights, strict=True)),
        scipy.sparse.coo_array((weights, (frame.u, frame.v)), shape=(3, 3)),
        tmp_path,
    ):
        assert sorted(row[2] for row in scores(edges, weighted=True)) == [0.5, 1.5, 1.5], edges


def test_parquet_parts_with_other_types_of_ids_keep_their_digits(scores, tmp_path):
    big = 2**60
    pd.DataFrame({"u": [big], "v": [big + 1]}, dtype="int64").to_parquet(tmp_path / "0.parquet")
    pd.DataFrame({"u": [big + 1], "v": [2**63]}, dtype="uint64").to_parquet(tmp_path / "1.parquet")
    for edges in (tmp_path, sorted(tmp_path.iterdir())):
        assert scores(edges) == [[big, big + 1, 2], [big + 1, 2**63, 2]]


@pytest.mark.skipif(not ROADS.is_dir(), reason="EDGEWISE_DATA names no folder with roads/")
def test_an_osmnx_network_scores_as_a_frame_as_it_does_as_a_file(scores):
    path = ROADS / "krems-osmnx.graphml.gz"
    flags = ["--multigraph", "--weight-column", "length"]
    printed = output_of(PROGRAM, "run", "edge-betweenness", path, *flags)
    expected = rows(pd.read_csv(io.StringIO(printed), converters={"edge_betweenness": float}))
    graph = nx.read_graphml(path, node_type=int, force_multigraph=True)
    frame = nx.to_pandas_edgelist(graph, "u", "v", edge_key="key").set_index(["u", "v", "key"])
    found = scores(frame, directed=True, multigraph=True, weight_column="length")
    assert np.array(sorted(found)) == pytest.approx(np.array(sorted(expected)), rel=1e-12)
