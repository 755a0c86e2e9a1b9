"""Arcs in Parquet and Arrow files stay arcs, whatever opens the files."""

import io

import dask.dataframe as dd
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.feather as feather
import pyarrow.parquet as pq
import pytest

import edgewise
from command_line import program, refusal, scores
from support import grid

pytestmark = pytest.mark.usefixtures("elsewhere")

ARCS = {"source": list("abcc"), "target": list("bcad")}
ARC_SCORES = [4, 5, 3, 3]  # As edges they have 1, 2, 2 and 3.
OPENERS = {
    "parquet": [str, pq.read_table, pd.read_parquet, dd.read_parquet, pl.scan_parquet],
    "arrow": [str, feather.read_table, pd.read_feather, pl.read_ipc],
}


def edge_scores(edges, **options):
    return edgewise.edge_betweenness(edges, **options)["edge_betweenness"].tolist()


def printed_scores(*words):
    return pd.read_csv(io.StringIO(scores(*words)))["edge_betweenness"].tolist()


@pytest.mark.parametrize("ending", OPENERS)
@pytest.mark.parametrize(
    ("words", "more"),
    [
        ("convert arcs.net", ["type"]),
        ("run edge-betweenness arcs.net -o", ["edge_betweenness", "type"]),
        (
            "run edge-betweenness roads.csv --directed --keep-columns all -o",
            ["Type", "edge_betweenness", "type_2"],
        ),
        ("run edge-betweenness gephi.csv --keep-columns all -o", ["Type", "edge_betweenness"]),
    ],
)
def test_written_arcs_are_arcs_whatever_opens_them(words, more, ending, tmp_path):
    (tmp_path / "arcs.net").write_text(
        '*Vertices 4\n1 "a"\n2 "b"\n3 "c"\n4 "d"\n*Arcs\n1 2\n2 3\n3 1\n3 4\n'
    )
    pd.DataFrame(ARCS).assign(Type="lane").to_csv("roads.csv", index=False)
    pd.DataFrame(ARCS).assign(Type="Directed").to_csv("gephi.csv", index=False)
    name = f"out.{ending}"
    program(*words.split(), name)
    assert OPENERS[ending][1](name).column_names == ["source", "target", *more]
    assert printed_scores(name) == ARC_SCORES
    assert printed_scores(name, "--undirected") == [1, 2, 2, 3]
    for opener in OPENERS[ending]:
        assert edge_scores(opener(name)) == ARC_SCORES, opener
        assert edge_scores(opener(name), directed=False) == [1, 2, 2, 3], opener


def test_a_file_that_is_directed_only_by_its_metadata_stays_so():
    pq.write_table(pa.table(ARCS, metadata={"edgewise:directed": "true"}), "in.parquet")
    assert printed_scores("in.parquet") == ARC_SCORES
    assert edge_scores("in.parquet") == edge_scores(pq.read_table("in.parquet")) == ARC_SCORES
    program("convert", "in.parquet", "out.parquet")
    assert edge_scores(pd.read_parquet("out.parquet")) == ARC_SCORES


def test_only_arcs_get_a_type_and_it_takes_next_to_no_room(tmp_path):
    edges = grid(300)
    edges.to_parquet("in.parquet")
    program("run", "degree", "in.parquet", "--directed", "-o", "out.parquet")
    assert pq.read_schema("out.parquet").names == ["vertex", "degree", "in_degree", "out_degree"]
    for ending, most in [("parquet", len(edges) / 100), ("arrow", len(edges) * 1.1)]:
        plain, typed = tmp_path / f"edges.{ending}", tmp_path / f"arcs.{ending}"
        program("convert", "in.parquet", plain)
        program("convert", "in.parquet", typed, "--directed")
        assert OPENERS[ending][1](plain).column_names == ["source", "target"]
        assert OPENERS[ending][1](typed)["type"].to_pylist() == ["Directed"] * len(edges)
        assert typed.stat().st_size - plain.stat().st_size < most


def test_the_type_of_arcs_is_no_reason_to_store_their_rows(processes):
    arcs = pd.DataFrame(ARCS).assign(type="Directed")
    arcs.to_parquet("in.parquet")
    processes.coordinator()
    processes.worker("only")
    where = ("--address-file", processes.address_file)
    program("load", "in.parquet", "--name=file", *where)
    processes.client().graph(arcs, "frame")
    for name in ("file", "frame"):
        assert printed_scores("--graph", name, *where) == ARC_SCORES
        refused = refusal("edge-betweenness", "--graph", name, "--keep-columns", "type", *where)
        assert "has kept no columns" in refused


def test_an_edge_after_many_arcs_is_two_arcs_and_keeps_its_row():
    count = 140_000  # More than one batch, in the program and in Python.
    star = pd.DataFrame({"source": 0, "target": range(1, count + 1), "type": "Directed"})
    star.loc[count - 1, "type"] = "Undirected"
    star.to_parquet("in.parquet")
    pd.DataFrame({"id": [count]}).to_parquet("last.parquet")
    expected = [1] * (count - 1) + [count]
    assert printed_scores("in.parquet", "--sources=last.parquet", "--keep-columns=type") == expected
    assert edge_scores(star, sources=[count], keep_columns="all") == expected


def test_a_part_without_rows_has_no_say_in_the_direction():
    arcs = pa.table({**ARCS, "type": ["Directed"] * 4})
    pq.write_table(arcs, "0.parquet")
    pq.write_table(arcs[:0], "1.parquet")
    assert printed_scores("0.parquet", "1.parquet") == ARC_SCORES
