"""Arrow, in and out: streams, Polars, and files of Parquet and IPC."""

import datetime
import decimal
import os
import threading
import uuid

import geopandas as gpd
import networkx as nx
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet as pq
import pytest
from pandas.testing import assert_frame_equal
from polars.testing import assert_frame_equal as assert_polars_equal
from shapely import LineString

import edgewise
from edgewise._engine import native
from support import grid, rows

PATH = pa.table({"source": [1, 2, 3], "target": [2, 3, 4]})
SCORES = [[1, 2, 3], [2, 3, 4], [3, 4, 3]]


class Stream:
    """It has nothing but the stream, and that only once."""

    def __init__(self, data):
        self._data = [data]

    def __arrow_c_stream__(self, requested_schema=None):
        return self._data.pop().__arrow_c_stream__(requested_schema)


def through_duckdb(table):
    return pytest.importorskip("duckdb").connect().from_arrow(table)


HOLDERS = {
    "table": lambda table: table,
    "batch": lambda table: table.to_batches()[0],
    "reader": lambda table: table.to_reader(max_chunksize=1),
    "stream": Stream,
    "polars": pl.DataFrame,
    "lazy": lambda table: pl.DataFrame(table).lazy(),
    "duckdb": through_duckdb,
}


@pytest.fixture(scope="module")
def client():
    with edgewise.LocalCluster(threads=1, device="cpu") as cluster, cluster.get_client() as own:
        yield own


@pytest.fixture
def scores(client):
    return lambda edges, **options: edgewise.edge_betweenness(edges, client=client, **options)


def write_ipc(table, path, new):
    with new(path, table.schema) as writer:
        writer.write_table(table, max_chunksize=2)


WRITERS = {
    "parquet": pq.write_table,
    "feather": pyarrow.feather.write_feather,
    "file": lambda table, path: write_ipc(table, path, pa.ipc.new_file),
    "stream": lambda table, path: write_ipc(table, path, pa.ipc.new_stream),
}


@pytest.fixture
def no_files_for_the_engine(monkeypatch):
    for name in ("read_files", "read_side_table"):
        monkeypatch.setattr(native, name, lambda *_: pytest.fail("the engine was given the file"))


@pytest.mark.parametrize("hold", HOLDERS.values(), ids=HOLDERS)
def test_a_stream_is_taken_wherever_a_table_or_a_list_is(client, scores, hold):
    def loads(**options):
        return scores(PATH, **options).edge_betweenness.tolist()

    def table(**columns):
        return hold(pa.table(columns))

    assert rows(scores(hold(PATH), keep_columns="all")) == SCORES
    assert loads(trips=table(trips=[5], destination=[3], origin=[1])) == [5, 5, 0]
    assert loads(without=table(source=[3], target=[4])) == [2, 2]
    assert loads(sources=table(id=[1]), targets=table(id=[2])) == [0.5, 0, 0]
    graph = client.graph(hold(PATH), vertices=table(id=[9]))
    ranks = graph.pagerank(personalization=table(vertex=[2], weight=[1]), damping=0).compute()
    assert rows(ranks) == [[9, 0], [1, 0], [2, 1], [3, 0], [4, 0]]
    assert graph.induced_subgraph(table(id=[1, 2])).info().edges == 1


@pytest.mark.parametrize("hold", [pa.array, pl.Series, lambda ids: Stream(pa.chunked_array([ids]))])
def test_one_column_lists_vertices(scores, hold):
    assert scores(PATH, sources=hold([1])).edge_betweenness.tolist() == [1.5, 1, 0.5]
    with pytest.raises(edgewise.InvalidArgumentError, match="row 1 of sources has no vertex"):
        scores(PATH, sources=hold([1, None]))
    with pytest.raises(edgewise.InvalidArgumentError, match="not 2 columns"):
        scores(PATH, sources=PATH)


DAYS = [datetime.date(2020, 1, day) for day in (1, 2, 3)]
UUIDS = [uuid.UUID(int=number) for number in (1, 2, 2**127)]
IDS = [
    *(pa.array([1, 2, 127], kind) for kind in ("int8", "uint8", "int16", "uint32")),
    pa.array([-(2**63), 2**53 + 1, 2**53]),
    pa.array([1, 2**63 + 1, 2**64 - 1], pa.uint64()),
    *(pa.array(["7", "007", "é"], k) for k in (pa.string(), pa.large_string(), pa.string_view())),
    pa.array(["b", "c", "a"]).dictionary_encode(),
    pa.array([2**64 - 1, 1, 2], pa.uint64()).dictionary_encode(),
    pa.DictionaryArray.from_arrays(pa.array([2, 0, 1], pa.int8()), ["z", "y", "x"], ordered=True),
    pa.DictionaryArray.from_arrays([2, 0, 1], ["z", "y", "x", None]),
    *(pa.array([b"\xff", b"A", b"a"], k) for k in (pa.binary(), pa.binary(1), pa.binary_view())),
    pa.array([one.bytes for one in UUIDS], pa.uuid()),
    pa.array(DAYS),
    pa.array(DAYS, pa.date64()),
    pa.array([1, 2, 3], pa.timestamp("ns", "Europe/Vienna")),
    pa.array([1, 2, 3], pa.timestamp("s")),
    pa.array([1, 2, 3], pa.duration("ms")),
    pa.array(map(decimal.Decimal, ["0", "1.5", 30 * "9"]), pa.decimal128(38, 8)),
    pa.array([0.1, 0.2, 0.3], pa.float32()),
]


@pytest.mark.parametrize("ids", IDS, ids=lambda ids: str(ids.type))
def test_ids_come_back_as_they_were(client, ids):
    edges = pa.table({"source": ids[:2], "target": ids[1:]})
    graph = client.graph(Stream(edges), directed=True, keep_columns="all")
    future = graph.edge_betweenness().submit()
    for table in (future.result(output="arrow"), future.result(output="arrow", keep_columns="all")):
        table.validate(full=True)
        assert table.schema.types[:2] == edges.schema.types
        assert table.drop_columns("edge_betweenness").to_pylist() == edges.to_pylist()
    assert future.result().target.tolist() == ids[1:].to_pylist()

    second = ids[1].as_py()
    tree = graph.bfs(source=second, predecessors=True).compute(output="arrow")
    assert tree["predecessor"].type == ids.type
    assert tree["predecessor"].to_pylist() == [None, None, second]
    assert tree["depth"].to_pylist() == [None, 0, 1]

    start = pa.table({"vertex": ids[2:], "weight": [1]})
    ranks = graph.pagerank(personalization=start, damping=0).compute()
    assert ranks.pagerank.tolist() == [0, 0, 1]


@pytest.mark.parametrize(
    "kind", [pl.String, pl.Categorical, pl.Enum(["z", "c", "b", "a"])], ids=str
)
def test_polars_gets_its_own_types_back(scores, kind):
    edges = pl.DataFrame({"from": ["a", "b"], "to": ["b", "c"]}).cast(kind)
    found = scores(edges.lazy(), output="arrow")
    expected = edges.with_columns(edge_betweenness=2.0)
    for frame in (pl.DataFrame(found), pl.from_arrow(found)):
        assert_polars_equal(frame, expected.rename({"from": "source", "to": "target"}))

    more = {"tags": [["x"], None], "osm": [2**63 - 1, None], "place": [{"name": "y"}, None]}
    edges = edges.hstack(pl.DataFrame(more))
    found = scores(edges, keep_columns="all", output="arrow")
    assert_polars_equal(pl.DataFrame(found), edges.with_columns(edge_betweenness=2.0))
    assert scores(edges, keep_columns=["osm"]).osm.tolist() == [2**63 - 1, pd.NA]


def test_categories_that_differ_between_the_ends_are_united(scores):
    ends = {"source": pa.array(["a", "b"]), "target": pa.array(["b", "c"])}
    found = scores(pa.table({name: ids.dictionary_encode() for name, ids in ends.items()}))
    assert found.source.dtype == found.target.dtype == pd.CategoricalDtype(["a", "b", "c"])


def test_a_column_that_pandas_cannot_hold_matters_only_if_pandas_needs_it(scores):
    edges = PATH.append_column("until", [pa.array([2**31 - 1] * 3, pa.date32())])
    assert rows(scores(edges)) == SCORES
    assert rows(scores(edges, keep_columns=[])) == [[3], [4], [3]]
    assert scores(edges, keep_columns=["until"], output="arrow")["until"] == edges["until"]
    with pytest.raises(edgewise.InvalidArgumentError, match="cannot hold the columns until"):
        scores(edges, keep_columns=["until"])


def test_objects_in_polars_are_not_taken_for_their_addresses(scores):
    ids = pl.Series(UUIDS, dtype=pl.Object)
    found = scores(pl.DataFrame({"source": ids[:2], "target": ids[1:]}))
    assert found.target.tolist() == UUIDS[1:]


def test_ends_of_two_types_come_back_in_one_that_holds_both(client, scores):
    edges = pa.table({"source": pa.array([1], pa.int8()), "target": pa.array([300], pa.int16())})
    assert scores(edges, output="arrow").schema.types[:2] == [pa.int16(), pa.int16()]
    edges = pa.table({"source": [-1], "target": pa.array([2**64 - 1], pa.uint64())})
    found = edgewise.degree(edges, client=client, output="arrow")
    assert found["vertex"].to_pylist() == [-1, 2**64 - 1]
    apart = scores(pa.table({"source": [1], "target": ["a"]}), output="arrow")
    assert apart.to_pylist() == [{"source": 1, "target": "a", "edge_betweenness": 1}]
    narrow = PATH.cast(pa.schema({"source": pa.int8(), "target": pa.int8()}))
    found = edgewise.degree(narrow, vertices=[1000], client=client, output="arrow")
    assert found["vertex"].to_pylist() == [1000, 1, 2, 3, 4]


@pytest.mark.parametrize("kind", [pa.float32(), pa.decimal128(20, 10)], ids=str)
def test_weights_are_the_decimals_that_they_print_as(scores, kind):
    weights = pa.array(["0.1", "0.2", "0.3"]).cast(kind)
    edges = pa.table({"u": [0, 1, 0], "v": [1, 2, 2], "weight": weights})
    assert scores(Stream(edges), weighted=True).edge_betweenness.tolist() == [1.5, 1.5, 0.5]
    trips = pa.table({"origin": [1], "destination": [2], "trips": weights[:1]})
    assert scores(PATH, trips=trips).edge_betweenness[0] == 0.1


@pytest.mark.parametrize("role", ["source", "target", "weight"])
def test_a_null_is_named_by_its_row(scores, role):
    columns = {name: [2**60 + row for row in range(1500)] for name in ("source", "target")}
    columns["weight"] = [1] * 1500
    columns[role][1234] = None
    with pytest.raises(edgewise.InvalidArgumentError, match=f"row 1234 has no {role}"):
        scores(pa.table(columns).to_reader(max_chunksize=100), weighted=True)


def test_what_a_stream_cannot_give_is_named(scores):
    reader = PATH.to_reader()
    scores(reader)
    with pytest.warns(edgewise.InputWarning, match="cannot be read again"):
        scores(reader)
    with pytest.raises(edgewise.InvalidArgumentError, match="Series cannot be read"):
        scores(pl.Series([1, 2]))
    with pytest.raises(edgewise.InvalidArgumentError, match="cannot be an id"):
        scores(pa.table({"source": [[1]], "target": [[2]]}))


def test_a_result_in_arrow_has_its_figures_and_no_python_objects(client, monkeypatch):
    monkeypatch.setattr("edgewise._ids.PlainIds.parse", None)
    for edges in (PATH, pl.DataFrame(PATH).cast(pl.String), PATH.to_pandas()):
        future = client.graph(edges).leiden().submit()
        (table,) = client.gather([future], output="arrow")
        assert table.column_names == ["vertex", "community"]
        assert float(table.schema.metadata[b"modularity"]) == pytest.approx(1 / 6)
    with pytest.raises(edgewise.InvalidArgumentError, match='"pandas" or "arrow"'):
        future.result(output="polars")


def test_any_input_can_have_its_result_in_arrow(scores, tmp_path):
    def ends(edges, **options):
        return scores(edges, output="arrow", **options)["target"]

    (tmp_path / "edges").write_text("1 2\n")
    assert ends(tmp_path / "edges").to_pylist() == ["2"]
    assert ends(tmp_path / "edges", id_type=int).to_pylist() == [2]
    assert ends(grid(2).astype("Int8")).type == pa.int8()
    assert ends([(1, 10**30)]).to_pylist() == [10**30]
    assert ends([UUIDS[:2]]).to_pylist() == UUIDS[1:2]
    assert ends(nx.grid_2d_graph(1, 2)).to_pylist() == [[0, 1]]
    assert ends(PATH[:0]).type == pa.int64()
    assert len(ends([])) == 0
    with pytest.raises(edgewise.InvalidArgumentError, match="take the result as a DataFrame"):
        ends([(1, "a"), ("a", 2)])


def test_kept_columns_of_a_frame_or_a_file_come_in_arrow_too(scores, tmp_path):
    lines = [LineString([(0, 0), (1, at)]) for at in range(3)]
    frame = gpd.GeoDataFrame(PATH.to_pandas(), geometry=lines, crs=32633)
    frame = frame.assign(name=[["Mill", "Ford"], "High", None]).set_index(["source", "target"])
    found = scores(frame, keep_columns="all", top=1, output="arrow")
    assert found.drop_columns("geometry").to_pylist() == [
        {"source": 2, "target": 3, "name": "High", "edge_betweenness": 4}
    ]
    layer = gpd.GeoDataFrame.from_arrow(found)
    assert (layer.geometry[0], layer.crs) == (lines[1], frame.crs)

    (tmp_path / "edges").write_text("name,from,to\n007,1,2\n")
    found = scores(tmp_path / "edges", keep_columns=["name"], id_type=int, output="arrow")
    assert found.to_pylist() == [{"name": "007", "edge_betweenness": 1}]


def test_a_named_graph_takes_the_columns_of_a_table_along(client):
    client.graph(Stream(PATH.append_column("osm", [[2**60 + 1, None, 3]])), "named")
    found = client.stored_graph("named").edge_betweenness().compute(keep_columns=["osm"])
    assert found.osm.tolist() == [str(2**60 + 1), "", "3"]


@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
@pytest.mark.usefixtures("no_files_for_the_engine")
def test_a_file_is_known_by_its_content(scores, tmp_path, write):
    write(PATH, edges := tmp_path / "edges")
    write(pa.table({"origin": [1], "destination": [3], "trips": [5]}), trips := tmp_path / "trips")
    told = "parquet" if write is pq.write_table else "arrow"
    assert rows(scores(edges)) == rows(scores(str(edges), format=told)) == SCORES
    assert scores(edges, trips=trips).edge_betweenness.tolist() == [5, 5, 0]

    (folder := tmp_path / "parts").mkdir()
    (folder / "_SUCCESS").touch()
    for number, part in enumerate((PATH[:0], PATH[:1], PATH[1:].select([1, 0]))):
        write(part, folder / f"part-{number}")
    assert rows(scores(folder, keep_columns="all")) == SCORES


@pytest.mark.usefixtures("no_files_for_the_engine")
def test_a_pipe_is_read_if_its_format_is_named(scores, tmp_path):
    pq.write_table(PATH, tmp_path / "edges")
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[(tmp_path / "edges").read_bytes()]).start()
    assert rows(scores(pipe, format="parquet")) == SCORES


@pytest.mark.usefixtures("no_files_for_the_engine")
def test_a_file_that_is_not_what_it_should_be_is_refused(scores, tmp_path):
    pq.write_table(PATH, good := tmp_path / "good")
    pq.write_table(PATH.rename_columns(["u", "v"]), other := tmp_path / "other")
    (short := tmp_path / "short").write_bytes(good.read_bytes()[:-9])
    for name in ("text.csv", "text.arrow"):
        (tmp_path / name).write_text("1,2\n")
    for edges, options, message in (
        (short, {}, "short cannot be read"),
        (tmp_path / "text.arrow", {}, "text.arrow cannot be read"),
        (tmp_path / "text.csv", {"format": "parquet"}, "text.csv cannot be read"),
        ([good, tmp_path / "text.csv"], {}, "text.csv cannot be read together"),
        ([good, other], {}, "other has the columns"),
        (good, {"delimiter": ";"}, "only for files of text"),
    ):
        with pytest.raises(edgewise.InvalidArgumentError, match=message):
            scores(edges, **options)


def test_past_its_first_rows_only_the_needed_columns_of_parquet_are_read(client, tmp_path):
    edges = grid(40).assign(weight=2, name="road", notes="none")
    edges.to_parquet(path := tmp_path / "edges.parquet", row_group_size=2000)
    chunk = pq.read_metadata(path).row_group(1).column(4)
    with path.open("r+b") as file:
        file.seek(chunk.dictionary_page_offset)
        file.write(b"\xff" * chunk.total_compressed_size)

    def scores(edges, kept):
        return edgewise.jaccard(edges, keep_columns=kept, client=client)

    assert client.graph(path, weighted=True).stored.edges == len(edges)
    assert_frame_equal(scores(path, ["name"]), scores(edges, ["name"]))
    with pytest.raises(edgewise.InvalidArgumentError, match=r"edges\.parquet cannot be read"):
        scores(path, ["notes"])


@pytest.mark.parametrize(
    "index", [pd.RangeIndex(1, 4, name="source"), pd.Index([1, 2, 3], name="source")], ids=repr
)
def test_the_index_that_pandas_stored_is_among_the_columns(scores, tmp_path, index):
    frame = pd.DataFrame({"target": [2, 3, 4], "name": list("abc")}, index=index)
    frame.to_parquet(path := tmp_path / "edges")
    for edges in (path, pa.table(frame)):
        assert rows(scores(edges)) == SCORES
        found = scores(edges, keep_columns=["name"], top=1)
        assert_frame_equal(found, scores(frame, keep_columns=["name"], top=1))


def test_tables_follow_the_rules_for_frames(scores, tmp_path):
    matrix = nx.to_pandas_adjacency(nx.path_graph([1, 2, 3, 4]))
    assert rows(scores(pa.table(matrix))) == SCORES
    numbered = pa.table(pd.DataFrame([[2, 1], [3, 2], [4, 3]], index=list("xyz")))
    assert rows(scores(numbered, source_column=1, target_column=0)) == SCORES
    twice = PATH.append_column("note", [[1, 1, 1]]).append_column("note", [list("abc")])
    assert scores(twice, keep_columns="all", output="arrow").num_columns == 5
    keyed = pa.table({"u": [1, 1], "v": [2, 2], "key": [5, 7], "type": ["Directed"] * 2})
    found = scores(keyed, multigraph=True, without=[(1, 2, 5)], keep_columns=["key"])
    assert found.dropna().key.tolist() == [7]


def test_parts_whose_types_have_nothing_in_common_are_text(scores, tmp_path):
    pq.write_table(PATH, tmp_path / "0")
    pq.write_table(pa.table({"source": ["4"], "target": ["end"]}), tmp_path / "1")
    assert scores(tmp_path).target.tolist() == ["2", "3", "4", "end"]


def test_folders_named_for_a_key_give_a_column(scores, tmp_path):
    pq.write_to_dataset(PATH, tmp_path, partition_cols=["source"])
    assert rows(scores(tmp_path)) == SCORES
