"""Parquet and Arrow files on the command line, against pyarrow, pandas and Polars."""

import datetime as dt
import decimal
import gzip
import io
import shutil
import uuid

import geopandas
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.feather as feather
import pyarrow.parquet as pq
import pytest
import shapely

import edgewise
from command_line import program, refusal, scores
from support import HARBOUR, grid, rows

pytestmark = pytest.mark.usefixtures("elsewhere")

ROADS = pd.read_csv(HARBOUR, comment="#")
PATH_SCORES = [3.0, 4.0, 3.0]


def path_of(ids, **more):
    return pa.table({"source": ids[:3], "target": ids[1:], **more})


def stream_of(table):
    written = io.BytesIO()
    with pa.ipc.new_stream(written, table.schema) as writer:
        writer.write_table(table, max_chunksize=4)
    return written.getvalue()


@pytest.fixture(scope="module")
def expected():
    return scores(HARBOUR, "--weighted")


WRITERS = {
    "pandas": lambda path: ROADS.to_parquet(path),
    "zstd and small groups": lambda path: ROADS.to_parquet(
        path, compression="zstd", row_group_size=3
    ),
    "categories": lambda path: ROADS.astype("category").to_parquet(path),
    "a filtered index": lambda path: ROADS.set_axis(ROADS.index * 3 % 17).to_parquet(path),
    "the ends as the index": lambda path: ROADS.set_index(list(ROADS)[:2]).to_parquet(path),
    "Polars": lambda path: pl.from_pandas(ROADS).write_parquet(path),
    "Polars' Arrow": lambda path: (
        pl.from_pandas(ROADS).cast({ROADS.columns[0]: pl.Categorical}).write_ipc(path)
    ),
    "Feather": lambda path: feather.write_feather(ROADS, path, chunksize=5),
    "a stream": lambda path: path.write_bytes(stream_of(pa.table(ROADS))),
    "gzip around it": lambda path: path.write_bytes(gzip.compress(ROADS.to_parquet())),
}


@pytest.mark.parametrize("writer", WRITERS)
def test_a_file_gives_the_result_of_its_csv(writer, expected, tmp_path):
    WRITERS[writer](tmp_path / "no ending")
    assert scores("no ending", "--weighted") == expected
    assert scores("-", "--weighted", input=(tmp_path / "no ending").read_bytes()) == expected


def test_parts_are_read_in_the_order_of_their_numbers(expected, tmp_path):
    (tmp_path / "parts").mkdir()
    for number in range(len(ROADS) + 1):  # The last has no rows.
        ROADS[number : number + 1].to_parquet(f"parts/part.{number}.parquet")
    (tmp_path / "parts/_SUCCESS").touch()
    assert scores("parts", "--weighted") == expected
    assert scores(shutil.make_archive("parts", "tar", "parts"), "--weighted").count("\n") == 17
    in_python = edgewise.edge_betweenness("parts", weighted=True)
    assert rows(in_python) == rows(pd.read_csv(io.StringIO(expected)))


def test_a_column_may_lie_in_the_names_of_folders(expected):
    by = [ROADS.columns[0]]
    ds.write_dataset(
        pa.table(ROADS), "run=1/hive", format="parquet", partitioning=by, partitioning_flavor="hive"
    )
    assert sorted(scores("run=1/hive", "--weighted").splitlines()) == sorted(expected.splitlines())


def test_an_index_that_only_counts_may_be_an_end():
    frame = pd.DataFrame({"target": [1, 2, 3], "length": 5}, pd.RangeIndex(3, name="source"))
    frame.to_parquet("path.parquet")
    assert scores("path.parquet").splitlines()[1:] == ["0,1,3", "1,2,4", "2,3,3"]


def test_a_table_that_has_deleted_rows_is_refused(tmp_path):
    (tmp_path / "delta/_delta_log").mkdir(parents=True)
    ROADS.to_parquet("delta/part-0.parquet")
    assert "Delta" in refusal("degree", "delta")
    with pytest.raises(edgewise.InvalidArgumentError, match="Delta"):
        edgewise.degree("delta")


IDS = [
    pa.array([-128, 0, 1, 127], pa.int8()),
    pa.array([7, 8, 9, 2**31 - 1], pa.int32()),
    pa.array([2**53, 2**53 + 1, 2**63 - 1, -(2**63)]),
    pa.array([0, 2**63, 2**64 - 2, 2**64 - 1], pa.uint64()),
    pa.array(["007", "=1+1", "'=2", '# "a",\n']),
    pa.array(["a", "b", "c", "ß"], pa.large_string()),
    pa.array([b"\0", b"\0\0", b"\xff", b"A"]),
    pa.array([b"ab", b"AB", b"aB", b"Ab"], pa.binary(2)),
    pa.array([uuid.UUID(int=n).bytes for n in (0, 1, 2, 2**128 - 1)], pa.uuid()),
    pa.array([0.1, 2.0, 2.5, 12345678901.0]),
    pa.array([0.1, 0.2, 0.3, 4], pa.float32()),
    pa.array([decimal.Decimal(n) / 100 for n in (0, 1, 250, 10**20)], pa.decimal128(30, 2)),
    pa.array([dt.date(2020, 2, day) for day in (1, 2, 3, 29)]),
    pa.array([1, 2, 3, 10**18], pa.timestamp("ns", "Europe/Vienna")),
    pa.array([1, 2, 3, 86_399_999], pa.time32("ms")),
    pa.array([1, 2, 3, -4], pa.duration("us")),
]


@pytest.mark.parametrize("ids", IDS, ids=lambda ids: str(ids.type))
def test_ids_come_back_as_they_were(ids):
    table = path_of(ids)
    pq.write_table(table, "in.parquet")
    feather.write_feather(table, "in.arrow")
    scores("in.parquet", "-o", "out.arrow")
    scores("in.arrow", "-o", "out.parquet")
    wanted = table.append_column("edge_betweenness", [PATH_SCORES])
    assert feather.read_table("out.arrow").equals(wanted)
    assert pq.read_table("out.parquet").equals(wanted)


def test_ids_have_the_text_that_people_would_type():
    ids = pa.array([uuid.UUID(int=n).bytes for n in range(4)], pa.uuid())
    pq.write_table(path_of(ids), "uuid.parquet")
    assert f"{uuid.UUID(int=3)},3," in program(
        "run", "bfs", "uuid.parquet", "--source", uuid.UUID(int=0), "--predecessors"
    )
    pq.write_table(path_of(pa.array([1.0, 2.0, 3.0, 12345678901.0])), "floats.parquet")
    assert scores("floats.parquet").endswith("\n3,12345678901,3\n")


def test_parts_of_different_types_keep_every_digit():
    pq.write_table(pa.table({"u": pa.array([1], pa.int8()), "v": [2**53]}), "0.parquet")
    pq.write_table(pa.table({"u": [2**53], "v": pa.array([2**63 + 1], pa.uint64())}), "1.parquet")
    program("run", "degree", "0.parquet", "1.parquet", "-o", "out.parquet")
    assert pq.read_table("out.parquet")["vertex"].to_pylist() == [1, 2**53, 2**63 + 1]


def test_an_id_that_its_type_would_change_makes_all_text(tmp_path):
    pq.write_table(path_of(pa.array([7, 8, 9, 10])), "in.parquet")
    (tmp_path / "more.txt").write_text("id\n007\n")
    program("run", "degree", "in.parquet", "--vertices", "more.txt", "-o", "out.parquet")
    assert pq.read_table("out.parquet")["vertex"].to_pylist() == ["007", "7", "8", "9", "10"]


def test_a_float32_weight_ties_as_the_decimal_that_it_prints_as():
    weights = pa.array([0.1, 0.2, 0.3], pa.float32())
    pq.write_table(pa.table({"u": [1, 2, 1], "v": [2, 3, 3], "weight": weights}), "in.parquet")
    assert scores("in.parquet", "--weighted").endswith("1,2,1.5\n2,3,1.5\n1,3,0.5\n")


def test_a_column_that_is_not_needed_is_not_read(tmp_path):
    notes = [f"note {n}" for n in range(3)]
    pq.write_table(path_of(pa.array([1, 2, 3, 4]), note=notes), "in.parquet")
    chunk = pq.read_metadata("in.parquet").row_group(0).column(2)
    with (tmp_path / "in.parquet").open("r+b") as file:
        file.seek(chunk.dictionary_page_offset)
        file.write(b"\xff" * chunk.total_compressed_size)
    assert scores("in.parquet").endswith("3,4,3\n")
    assert edgewise.edge_betweenness("in.parquet")["edge_betweenness"].tolist() == PATH_SCORES
    assert "in.parquet: " in refusal("edge-betweenness", "in.parquet", "--keep-columns", "note")


def test_kept_columns_have_their_types_also_after_a_restart_of_the_cluster(processes):
    table = path_of(
        pa.array([1, 2, 3, 4], pa.int16()),
        lanes=pa.array([2, None, 1], pa.uint8()),
        is_bridge=[True, False, None],
        built=[dt.datetime(1900, 1, 1, 12, 30), None, dt.datetime(2020, 1, 1)],
        speed=[0.1 + 0.2, float("inf"), None],
        name=["High St", None, "=x"],
    )
    pq.write_table(table.append_column("stops", [[[1, 2], [], None]]), "in.parquet")
    first = processes.coordinator("--state-dir=state")
    where = ("--address-file", processes.address_file)
    program("load", "in.parquet", "--name=roads", *where)
    first.terminate()
    first.wait()
    processes.coordinator("--state-dir=state")
    processes.worker("only")
    scores("--graph", "roads", "--keep-columns", "all", "-o", "out.parquet", *where)
    result = pq.read_table("out.parquet")
    assert result.select(table.column_names).equals(table)
    assert result["stops"].type == pa.string()
    assert result["edge_betweenness"].to_pylist() == PATH_SCORES


def test_geoparquet_stays_geoparquet():
    lines = [shapely.LineString([(n, 0), (n + 1, 0)]) for n in range(3)]
    streets = geopandas.GeoDataFrame({"u": [0, 1, 2], "v": [1, 2, 3]}, geometry=lines, crs=25833)
    streets.to_parquet("in.parquet")
    scores("in.parquet", "--keep-columns", "all", "-o", "out.parquet")
    result = geopandas.read_parquet("out.parquet")
    assert (result.crs, list(result.geometry)) == (streets.crs, lines)


def test_results_of_text_files_have_typed_columns_and_nulls(tmp_path):
    (tmp_path / "in.csv").write_text("source,target\n=a,b\nc,d\n")
    program("run", "bfs", "in.csv", "--source", "=a", "--predecessors", "-o", "out.parquet")
    result = pq.read_table("out.parquet")
    assert result["vertex"].to_pylist() == ["=a", "b", "c", "d"]
    assert result["predecessor"].to_pylist() == [None, "=a", None, None]
    program("run", "components", "in.csv", "-o", "out.arrow")
    assert pl.read_ipc("out.arrow").dtypes == [pl.String, pl.Int64]


def test_a_result_of_many_batches_is_whole():
    edges = grid(300)
    edges.to_parquet("in.parquet")
    program("run", "degree", "in.parquet", "-o", "out.parquet")
    degrees = pd.read_parquet("out.parquet").set_index("vertex")["degree"].sort_index()
    assert degrees.tolist() == np.bincount(edges.to_numpy().ravel()).tolist()


@pytest.mark.parametrize("name", ["out.parquet", "out.arrow"])
def test_converting_keeps_weights_and_direction(name):
    program("convert", HARBOUR, name, "--directed")
    expected = scores(HARBOUR, "--weighted", "--directed")
    assert scores(name, "--weighted") == expected
    in_python = edgewise.edge_betweenness(name, weighted=True)
    assert rows(in_python) == rows(pd.read_csv(io.StringIO(expected)))


def test_whole_weights_are_not_rounded_by_converting():
    program("convert", "-", "out.parquet", input=b"source,target,weight\na,b,90071992547409930\n")
    assert pq.read_table("out.parquet")["weight"].to_pylist() == [90071992547409930]


def test_side_tables_and_lists_of_vertices(tmp_path):
    pq.write_table(path_of(pa.array([1, 2, 3, 4])), "in.parquet")
    (tmp_path / "trips").mkdir()
    for number, (origin, trips) in enumerate([(1, 0.5), (3, 2.0)]):
        trip = pa.table({"trips": [trips], "destination": [4], "origin": [origin], "why": ["work"]})
        pq.write_table(trip, f"trips/{number}.parquet")
    assert scores("in.parquet", "--trips", "trips").endswith("1,2,0.5\n2,3,0.5\n3,4,2.5\n")

    pq.write_table(pa.table({"station": [4]}), "list.parquet")
    assert scores("in.parquet", "--sources", "list.parquet").endswith("2,3,1\n3,4,1.5\n")

    pq.write_table(pa.table({"height": [2.5, 3.0], "id": [9, 1]}), "nodes.parquet")
    for words in (["--vertices", "nodes.parquet", "in.parquet"], ["nodes.parquet", "in.parquet"]):
        program("run", "degree", *words, "--keep-columns", "height", "-o", "out.parquet")
        assert pq.read_table("out.parquet")["height"].to_pylist() == [2.5, 3.0, None, None, None]


def test_a_matrix_and_the_types_of_gephi():
    labels = ["a", "b", "c"]
    pd.DataFrame([[0, 1, 0], [1, 0, 1], [0, 1, 0]], labels, labels).to_parquet("matrix.parquet")
    assert scores("matrix.parquet").endswith("a,b,2\nb,c,2\n")
    pq.write_table(path_of(pa.array([1, 2, 3, 4]), Type=["Directed"] * 3), "arcs.parquet")
    pq.write_table(pq.read_table("arcs.parquet")[:0], "none.parquet")  # As Spark's first part is.
    assert "in_degree" in program("run", "degree", "none.parquet", "arcs.parquet")


@pytest.mark.parametrize(
    ("table", "flags", "words"),
    [
        (path_of(pa.array([1, 2, None, 4])), [], "row 2 has no value in 'source'"),
        (path_of(pa.array([1.0, 2.0, np.nan, 4.0])), [], "row 2 has no value in 'source'"),
        (path_of(pa.array([1.0, 2.0, 3.0, 2.0**53])), [], "row 2: the id 9007199254740992 is a"),
        (path_of(pa.array([[1], [2], [3], [4]])), [], "'source' holds lists"),
        (path_of(pa.array(["a", "b", "", "d"])), [], "row 1, from 'b' to ''"),
        (path_of(pa.array(["a", "b", "c", "A"])), [], "row 0 has the id 'a', and row 2 has 'A'"),
        (path_of(pa.array([1, 2, 3, 4]), weight=[1, -1, 1]), ["--weighted"], "row 1, from '2'"),
        (path_of(pa.array([1, 2, 3, 4]), weight=[1, None, 1]), ["--weighted"], "row 1 has no"),
        (path_of(pa.array([1, 2, 3, 4])), ["--delimiter", ";"], "the format is parquet, on which"),
        (path_of(pa.array([1, 2, 3, 4])), ["--format", "gml"], "the format is parquet, not gml"),
        (pa.table({"id": [1, 2]}), [], "the table has 1 column"),
        (pa.table({name: [name] for name in ("cat", "dog", "hen")}), [], "nothing says which"),
    ],
)
def test_bad_input_is_refused_by_its_row(table, flags, words):
    pq.write_table(table, "in.parquet")
    assert f"in.parquet: {words}" in refusal("edge-betweenness", "in.parquet", *flags)


@pytest.mark.parametrize("name", ["in.parquet", "in.arrow"])
def test_a_file_that_is_cut_short_or_damaged_never_gives_a_wrong_result(name, expected, tmp_path):
    program("convert", HARBOUR, name)
    whole = (tmp_path / name).read_bytes()
    for size in (0, 3, 9, len(whole) // 2, len(whole) - 1):
        (tmp_path / name).write_bytes(whole[:size])
        assert f"{name}: " in refusal("edge-betweenness", name)
    if name.endswith("parquet"):  # Arrow's own format has no checksums.
        (tmp_path / name).write_bytes(whole.replace(b"Market", b"Marker", 1))
        assert "checksum" in refusal("edge-betweenness", name)
