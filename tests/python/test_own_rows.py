"""Demand from Python's own objects, and results back on frames and graphs."""

import geopandas as gpd
import networkx as nx
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from shapely import LineString, MultiLineString, Point

import edgewise

RING = [("a", "b", 1), ("b", "c", 1), ("c", "d", 5), ("d", "a", 5)]


def streets():
    """As OSMnx has them, with two ways from 1 to 2."""
    index = pd.MultiIndex.from_tuples([(2, 3, 0), (1, 2, 0), (1, 2, 1)], names=["u", "v", "key"])
    lines = [[(9, 0), (9, 5)], [(0, 0), (5, 5), (9, 0)], [(0, 0), (9, 0)]]
    return gpd.GeoDataFrame(
        {"name": [["Mill", "Ford"], None, "High"], "length": [5.0, 13.5, 9.0]},
        geometry=list(map(LineString, lines)),
        index=index,
        crs=32633,
    )


def loads(**options):
    return edgewise.edge_betweenness(RING, weighted=True, **options).edge_betweenness.tolist()


def test_a_geodataframe_comes_back_whole_with_its_scores():
    given = streets()
    result = edgewise.edge_betweenness(
        given, directed=True, weight_column="length", keep_columns="all"
    )
    assert isinstance(result, gpd.GeoDataFrame)
    assert result.crs == given.crs
    assert_frame_equal(result, given.assign(edge_betweenness=[2.0, 0.0, 2.0]))
    assert_frame_equal(given, streets())


def test_listed_columns_keep_the_index_and_geometry_and_top_picks_rows():
    result = edgewise.edge_vitality(
        streets(),
        directed=True,
        multigraph=True,
        weight_column="length",
        keep_columns=["name"],
        top=1,
    )
    assert list(result.columns) == ["name", "geometry", "added_distance", "cut_off"]
    assert result.added_distance.to_dict() == {(1, 2, 1): 9.0}
    with pytest.raises(edgewise.InvalidArgumentError, match="no column 'nmae'"):
        edgewise.edge_betweenness(streets(), keep_columns=["nmae"])
    with pytest.raises(edgewise.InvalidArgumentError, match="scores are of vertices"):
        edgewise.closeness(streets(), keep_columns="all")


def test_a_frame_with_a_repeated_index_and_earlier_scores_loses_neither():
    frame = pd.DataFrame(
        {"from": [1, 2], "to": [2, 3], "edge_betweenness": ["x", "y"]}, index=[7, 7]
    )
    assert_frame_equal(
        edgewise.edge_betweenness(frame, keep_columns=True), frame.assign(edge_betweenness_2=2.0)
    )


@pytest.mark.parametrize("closed", [[(1, 2, 1)], streets().iloc[2:], streets().index[2:]])
def test_one_of_two_parallel_streets_is_closed_by_its_key(closed):
    result = edgewise.edge_betweenness(
        streets(),
        directed=True,
        multigraph=True,
        weight_column="length",
        without=closed,
        keep_columns="all",
    )
    assert result.edge_betweenness.fillna(-1).tolist() == [2, 2, -1]


def test_a_key_is_the_streets_own_and_not_its_place():
    flags = {"directed": True, "weight_column": "length", "without": [(1, 2, 1)]}
    turned = streets().iloc[::-1]
    graph = nx.MultiDiGraph([(*ends, {"length": one}) for ends, one in turned["length"].items()])
    for edges in (turned, graph):
        near = edgewise.harmonic(edges, multigraph=True, **flags).set_index("vertex")
        assert near.harmonic[2] == pytest.approx(1 / 13.5)
    with pytest.raises(edgewise.InvalidArgumentError, match="merged with a parallel one"):
        edgewise.harmonic(turned, **flags)


def test_lines_without_ids_are_joined_where_their_end_points_are_equal():
    lines = gpd.GeoDataFrame(
        {"weight": [1, 1, 1, 1]},
        geometry=[
            LineString([(0, 0), (1, 0)]),
            MultiLineString([[(2, 0), (1.5, 0)], [(1.5, 0), (1, 0)]]),
            LineString([(2, 0), (2, 1)]),
            LineString([(0.5, -1), (0.5, 1)]),  # It only crosses the first.
        ],
    )
    result = edgewise.edge_betweenness(lines, weighted=True, keep_columns="all")
    assert_frame_equal(result, lines.assign(edge_betweenness=[3.0, 4.0, 3.0, 1.0]))
    assert edgewise.betweenness(lines, top=1).vertex.tolist() == [(1, 0)]

    with pytest.raises(edgewise.InvalidArgumentError, match="may be the ends of the lines"):
        edgewise.edge_betweenness(lines.assign(pole1=1, pole2=2))
    assert len(edgewise.edge_betweenness(lines.assign(pole1=1, pole2=2), format="lines")) == 4
    lines.loc[2, "geometry"] = Point(0, 0)
    with pytest.raises(edgewise.InvalidArgumentError, match="row 2 is no single line"):
        edgewise.edge_betweenness(lines)


def test_a_networkx_graph_gets_its_scores_as_attributes():
    graph = nx.MultiDiGraph()
    graph.add_edge(1, (0, 2), "long", length=2)
    graph.add_edge(1, (0, 2), "short", length=1)
    graph.add_edge((0, 2), "end", length=1)
    for _ in range(2):
        edgewise.edge_betweenness(graph, weight_column="length", radius=[1, 2], set_attributes=True)
    assert graph.edges[1, (0, 2), "short"] == {
        "length": 1,
        "edge_betweenness_1": 1,
        "edge_betweenness_2": 2,
    }
    assert graph.edges[1, (0, 2), "long"]["edge_betweenness_2"] == 0
    edgewise.reach(graph, set_attributes=True)
    assert dict(graph.nodes(data="reach")) == {1: 2, (0, 2): 1, "end": 0}
    rows = edgewise.edge_betweenness(graph, keep_columns=["key", "length"])
    assert rows.to_numpy().tolist() == [["long", 2, 1], ["short", 1, 1], [0, 1, 2]]


def test_a_stored_graph_keeps_the_columns_of_a_frame_or_a_file(tmp_path):
    (tmp_path / "rows.csv").write_text("name,from,to\n007,a,b\n")
    with edgewise.Client() as client:
        client.graph(streets(), "town")
        client.graph(tmp_path / "rows.csv", "file")
        table = client.stored_graph("town").edge_betweenness()
        rows = table.compute(keep_columns=["u", "key", "name", "geometry"])
        assert rows.iloc[2].tolist() == ["1", "1", "High", "LINESTRING (0 0, 9 0)", 2]
        table = client.stored_graph("file").edge_betweenness()
        assert table.compute(keep_columns="name").iloc[0].tolist() == ["007", 1]
        with pytest.raises(edgewise.InvalidArgumentError, match="kept no columns"):
            client.graph(RING).edge_betweenness().compute(keep_columns="all")


def test_trips_may_be_any_table(tmp_path):
    frame = pd.DataFrame({"to": ["c", "d"], "from": ["a", "a"], "count": [3, 0.5]})
    (tmp_path / "trips.tntp").write_text("Origin 1\n 3 : 2.0;\n")
    frame.to_csv(tmp_path / "trips.csv")
    for trips in (
        frame,
        frame.set_index(["from", "to"])["count"],
        {("a", "c"): 3, ("a", "d"): 0.5},
        [("a", "c", 3), ("a", "d", 0.5)],
        tmp_path / "trips.csv",
    ):
        assert loads(trips=trips) == [3, 3, 0, 0.5]
    result = edgewise.edge_betweenness([(1, 2), (2, 3)], trips=str(tmp_path / "trips.tntp"))
    assert result.edge_betweenness.tolist() == [2, 2]
    with pytest.raises(edgewise.InvalidArgumentError, match="must be finite and not negative"):
        loads(trips=[("a", "c", -1)])


def test_the_other_options_of_demand_are_keywords():
    assert loads(vertex_weights={"a": (2, 0), "c": (0, 3)}) == [3, 3, 0, 0]
    assert loads(sources=["a"], targets=["c"], no_through=["b"]) == [0, 0, 0.5, 0.5]
    assert loads(without=nx.Graph([("b", "a")]).edges) == [3, 4, 3]
    with pytest.raises(edgewise.InvalidArgumentError, match="edges without values"):
        loads(without={("a", "b"): 1})
    near = edgewise.reach(RING, weighted=True, radius=[1, float("inf")])
    assert near.iloc[0].tolist() == ["a", 1, 3]


def test_the_report_of_a_job_has_its_unrouted_trips():
    with edgewise.Client() as client:
        graph = client.graph([(1, 2)], directed=True)
        future = graph.edge_betweenness(trips=[(1, 2, 4), (2, 1, 1.5)]).submit()
        future.result()
        assert [(one.name, one.value) for one in future.report().figures] == [
            ("unrouted_trips", 1.5)
        ]
