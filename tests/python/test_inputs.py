"""One call, from each thing that holds edges."""

import datetime
import gzip
import io
import uuid

import dask.dataframe
import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import scipy.sparse

import edgewise
from support import BUSIEST, HARBOUR, PROGRAM, grid, output_of, rows

ROADS = pd.read_csv(HARBOUR, comment="#")


@pytest.fixture
def scores(client):
    return lambda edges, **options: edgewise.edge_betweenness(edges, client=client, **options)


def test_one_call_needs_no_cluster():
    top = edgewise.edge_betweenness(HARBOUR, weighted=True, top=2)
    assert list(top.columns) == ["source", "target", "edge_betweenness"]
    assert rows(top) == BUSIEST


def test_every_kind_of_input_gives_the_bits_of_the_command_line(scores, tmp_path):
    printed = output_of(PROGRAM, "run", "edge-betweenness", HARBOUR, "--weighted")
    expected = rows(pd.read_csv(io.StringIO(printed), converters={"edge_betweenness": float}))
    (tmp_path / "roads.gz").write_bytes(gzip.compress(HARBOUR.read_bytes()))
    ROADS.to_parquet(tmp_path / "no ending")
    (tmp_path / "parts").mkdir()
    ROADS[:5].to_parquet(tmp_path / "parts" / "0.parquet")
    ROADS[5:].to_parquet(tmp_path / "parts" / "1.parquet")
    for edges in (
        str(HARBOUR),
        tmp_path / "roads.gz",
        tmp_path / "no ending",
        tmp_path / "parts",
        sorted((tmp_path / "parts").iterdir()),
        ROADS,
        ROADS[["weight", "target", "source"]],
        ROADS.astype({"source": "category", "weight": "float32"}),
        ROADS.astype(str),
        ROADS.convert_dtypes(dtype_backend="pyarrow"),
        pa.Table.from_pandas(ROADS),
        dask.dataframe.from_pandas(ROADS, npartitions=3),
        ROADS.to_numpy(),
        ROADS.itertuples(index=False),
    ):
        assert rows(scores(edges, weighted=True)) == expected, edges


@pytest.mark.parametrize(
    "ids",
    [
        pd.Series([-(2**63), 0, 2**63 - 1]),
        pd.Series([1, 2, 2**64 - 1], dtype="uint64"),
        pd.Series([1, 2, 3], dtype="int8"),
        pd.Series([1, 2, 3], dtype="Int32"),
        pd.Series([1, 2, 10**30], dtype=object),
        pd.Series(["7", "007", ' a,"b"\n']),
        pd.Series([0.1, 0.2, 1e300]),
        pd.Series(["a", "b", "c"], dtype="category"),
        pd.Series(pd.date_range("2020-01-01", periods=3, tz="UTC")),
        pd.Series([1, "1", (1,)], dtype=object),
        pd.Series([b"\xff", uuid.UUID(int=1), datetime.date(2020, 1, 1)], dtype=object),
    ],
    ids=lambda ids: str(ids.dtype),
)
def test_ids_come_back_with_their_types(client, scores, ids):
    edges = pd.DataFrame({"source": ids[:2].array, "target": ids[1:].array})
    pd.testing.assert_frame_equal(scores(edges, ids="exact"), edges.assign(edge_betweenness=2.0))
    depths = edgewise.bfs(edges, source=ids[2], ids="exact", client=client)
    assert rows(depths) == [[ids[0], 2], [ids[1], 1], [ids[2], 0]]


def test_the_ids_of_a_file_are_text_unless_a_type_is_given(scores, tmp_path):
    (tmp_path / "edges").write_text("1 2\n")
    assert rows(scores(tmp_path / "edges")) == [["1", "2", 1]]
    assert rows(scores(tmp_path / "edges", id_type=int)) == [[1, 2, 1]]


def test_ties_and_repeats_follow_the_rules_of_files(scores):
    edges = [("a", "b", 0.1), ("b", "c", 0.2), ("a", "c", 9), ("c", "a", 0.3)]
    assert rows(scores(edges, weighted=True)) == [["a", "b", 1.5], ["b", "c", 1.5], ["a", "c", 0.5]]
    assert len(scores(edges, weighted=True, multigraph=True)) == 4


def test_a_matrix_is_directed_unless_it_is_symmetric(client, scores):
    one_way = scipy.sparse.coo_array(([1, 1], ([0, 1], [1, 2])), shape=(4, 4))
    assert rows(scores(one_way, normalized=True)) == [[0, 1, 2 / 12], [1, 2, 2 / 12]]
    both_ways = scipy.sparse.csr_matrix(one_way + one_way.T)
    assert rows(scores(both_ways, normalized=True)) == [[0, 1, 2 / 6], [1, 2, 2 / 6]]
    assert len(scores(both_ways, directed=True)) == 4
    assert edgewise.components(both_ways, client=client).component.tolist() == [0, 0, 0, 1]


def test_a_networkx_graph_keeps_its_nodes_and_attributes(client, scores):
    graph = nx.grid_2d_graph(3, 4).to_directed()
    graph.add_node("alone")
    nx.set_edge_attributes(graph, 1, "km")
    graph.edges[(0, 0), (0, 1)]["km"] = 7
    expected = nx.edge_betweenness_centrality(graph, weight="km", normalized=False)
    found = scores(graph, weight_column="km")
    assert {(u, v): score for u, v, score in rows(found)} == pytest.approx(expected)
    assert edgewise.betweenness(graph, client=client).vertex.tolist() == list(graph)


def test_listed_vertices_come_first(client):
    for edges in (HARBOUR, ROADS):
        found = edgewise.betweenness(edges, vertices=['#"Far", away', "Mill"], client=client)
        assert found.vertex.tolist()[:3] == ['#"Far", away', "Mill", "Old Town"]


def test_an_empty_list_of_vertices_adds_none(client):
    for edges in (HARBOUR, ROADS):
        found = edgewise.betweenness(edges, vertices=[], client=client)
        assert set(found.vertex) == set(ROADS.iloc[:, :2].stack())


def test_a_graph_and_a_result_may_take_many_messages(client):
    edges = grid(300).map(lambda number: f"{number:060}")
    depths = edgewise.bfs(edges, source=edges.source[0], client=client)
    assert depths.depth.tolist() == [sum(divmod(int(id), 300)) for id in depths.vertex]
    assert len(depths) == 300 * 300


def test_no_edges_give_no_rows(scores):
    for edges in ([], ROADS[:0], nx.Graph()):
        assert scores(edges).shape == (0, 3)


@pytest.mark.parametrize(
    ("edges", "options", "message"),
    [
        ([(1, 2), (2, None)], {}, "row 1 has no target"),
        ([(1, 2, 1), (2, 3, np.nan)], {"weighted": True}, "row 1 has no weight"),
        ([(1, 2, 1), (2, 3, -1)], {"weighted": True}, "row 1, from '2' to '3'"),
        ([(1, 2, "heavy")], {"weighted": True}, "heavy"),
        ([(1, 2, np.inf)], {"weighted": True}, "inf"),
        ([(1, 2)], {"weighted": True}, "weight"),
        ([(1, 2), (1, 2, 3)], {}, "row 1"),
        ([("a", "")], {}, "empty"),
        (["a b"], {}, "a b"),
        (ROADS, {"weight_column": "km"}, "no column 'km'"),
        (ROADS, {"delimiter": ";"}, "only for files"),
        (ROADS, {"sources": ["Nowhere"]}, "Nowhere"),
        (ROADS, {"samples": 0}, "samples"),
        (ROADS, {"workers": 2}, "local cluster"),
        (np.ones((4, 4)), {}, "adjacency matrix"),
        (np.ones((5, 4)), {}, "2 or 3 columns"),
        (np.array([[2.0**53, 1, 0.5]]), {}, "is a float"),
        (nx.path_graph(3), {"weight_column": "km"}, "from 0 to 1 has no 'km'"),
        (nx.path_graph(3), {"weighted": True}, "has no 'weight'"),
        ([(0, 1)], {"sources": {0: 100}}, "without weights"),
        ([(0, 1)], {"vertices": {0: 100}}, "without weights"),
        ([(0, 1)], {"ids": "strict"}, "exact or loose, not 'strict'"),
        ([(0, 1)], {"repeats": "sum"}, "has none"),
        ([(0, 1, 2)], {"weighted": True, "tie_tolerance": 0.1}, "exact decimals"),
        (scipy.sparse.eye_array(2, 3), {}, "square"),
        (HARBOUR, {"format": "graphml"}, "harbour.csv"),
    ],
)
def test_bad_input_is_named(scores, edges, options, message):
    with pytest.raises((edgewise.InvalidArgumentError, FileNotFoundError), match=message):
        scores(edges, **options)


@pytest.mark.parametrize("options", [{"wieghted": True}, {"normalized": "no"}, {"sources": "Mill"}])
def test_a_misspelt_or_mistyped_option_is_a_type_error(scores, options):
    with pytest.raises(TypeError):
        scores(ROADS, **options)


@pytest.mark.parametrize("edges", [{1: [2, 3], 2: [3, 4]}, nx.DiGraph([(1, 2)]).edges, 7])
def test_what_could_be_read_in_two_ways_or_none_is_a_type_error(scores, edges):
    with pytest.raises(TypeError, match="cannot be read as edges"):
        scores(edges)


def test_a_doubt_about_a_file_is_an_error_that_a_keyword_settles(scores, tmp_path):
    (tmp_path / "edges").write_text("who whom\n#a b\nb c\n")
    with pytest.raises(edgewise.InvalidArgumentError, match=r"(?s)line 2.*comments=False"):
        scores(tmp_path / "edges")
    assert rows(scores(tmp_path / "edges", comments=False, header=True)) == [
        ["#a", "b", 2],
        ["b", "c", 2],
    ]


def test_a_file_without_edges_draws_a_warning(scores, tmp_path):
    (tmp_path / "edges").write_text("source,target\n")
    with pytest.warns(edgewise.InputWarning, match="no edges"):
        scores(tmp_path / "edges")


def test_weights_that_would_not_count_are_refused(client):
    with pytest.raises(edgewise.InvalidArgumentError, match="takes no weights"):
        edgewise.triangles(ROADS, weighted=True, client=client)


def test_pagerank_asks_what_repeated_rows_mean(client):
    def ranks(edges, **options):
        return rows(edgewise.pagerank(edges, weighted=True, client=client, **options))

    payments = [("a", "b", 1), ("a", "c", 2), ("a", "b", 3)]
    with pytest.raises(edgewise.InvalidArgumentError, match="repeats="):
        ranks(payments)
    assert ranks(payments, repeats="sum") == ranks([("a", "b", 4), ("a", "c", 2)])


def test_filter_edges_says_what_it_takes(client):
    with pytest.raises(TypeError, match="takes a table"):
        client.graph(ROADS).filter_edges([("Market", "Castle")])
