// Results on the rows of the input, and on a map.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "graph/geometry.h"
#include "tests/support/errors.h"
#include "tests/support/process.h"

namespace edgewise::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kStreetRows =
    "name,from,to,metres\n"
    "\"High St, north\",a,b,1.50\n"
    "007,b,c,2\n"
    "Old lane,b,a,9\n"
    "=SUM(A1),c,b,2.0\n"
    ",c,c,1\n";

class OwnRows : public testing::Test {
 protected:
  static Outcome On(const std::string& input, const Words& flags,
                    const std::string& algorithm = "edge-betweenness") {
    return Edgewise(Words{"run", algorithm, "-", "--quiet"} + flags, {input});
  }

  std::string Written(const std::string& name, const std::string& input, const Words& flags = {},
                      const std::string& algorithm = "edge-betweenness") {
    last = On(input, flags + Words{"-o", scratch.Path(name)}, algorithm);
    return ReadFile(scratch.Path(name));
  }

  Scratch scratch;
  Outcome last;
};

TEST_F(OwnRows, ComeBackAsWrittenAndOnlyRepeatsWithTheKeptWeightScore) {
  const Words flags = {"--weight-column", "metres", "--keep-columns"};
  EXPECT_EQ(On(kStreetRows, flags + Words{"all"}).out,
            "name,from,to,metres,edge_betweenness\n\"High St, north\",a,b,1.50,2\n007,b,c,2,2\n"
            "Old lane,b,a,9,0\n'=SUM(A1),c,b,2.0,2\n,c,c,1,0\n");
  EXPECT_EQ(On(kStreetRows, flags + Words{"4,To", "--repeats", "max"}).out,
            "metres,to,edge_betweenness\n1.50,b,0\n2,c,2\n9,a,2\n2.0,b,2\n1,c,0\n");
  EXPECT_EQ(On(kStreetRows, flags + Words{"name", "--repeats", "max", "--top", "2"}).out,
            "name,edge_betweenness\nOld lane,2\n007,2\n");
  EXPECT_THAT(On(kStreetRows, flags + Words{"nmae"}).err,
              HasSubstr("no column 'nmae' to keep; there are name, from, to, metres"));
  EXPECT_THAT(On(kStreetRows, flags + Words{"name"}, "closeness").err,
              HasSubstr("the scores are of vertices"));
}

TEST_F(OwnRows, CanBeReadAndScoredAgain) {
  const Words flags = {"--weight-column", "metres", "--keep-columns", "all"};
  const std::vector<Words> rows = ParseCsv(On(On(kStreetRows, flags).out, flags).out);
  EXPECT_THAT(rows.at(0), ElementsAre("name", "from", "to", "metres", "edge_betweenness",
                                      "edge_betweenness_2"));
  EXPECT_THAT(rows.at(4), ElementsAre("'=SUM(A1)", "c", "b", "2.0", "2", "2"));
}

TEST_F(OwnRows, AreThoseOfEveryFormat) {
  for (const std::string& path : FilesUnder(SourceFolder() / "tests/formats")) {
    if (path.ends_with(".v") || path.ends_with(".properties")) continue;
    const std::string file = SourceFolder() / "tests/formats" / path;
    const std::vector<Words> plain = ParseCsv(Edgewise({"run", "edge-betweenness", file}).out);
    const Outcome kept = Edgewise({"run", "edge-betweenness", file, "--keep-columns", "all"});
    const std::vector<Words> rows = ParseCsv(kept.out);
    ASSERT_EQ(rows.size(), plain.size()) << file << kept.err;
    const std::size_t source = rows[0][0] == "to" ? 1 : 0;
    for (std::size_t i = 1; i < rows.size(); ++i)
      EXPECT_EQ((Words{rows[i][source], rows[i][1 - source], rows[i].back()}), plain[i]) << file;
  }
}

TEST_F(OwnRows, OfPartsWithOtherColumnsAreJoinedByName) {
  const Outcome run = Edgewise({"run", "edge-betweenness", "--keep-columns", "all", "--ids",
                                "loose", scratch.Write("1.csv", "from,to,lanes,lanes\na,b,2,3\n"),
                                scratch.Write("2.csv", "kind,to,from\nferry,c,B\n")});
  EXPECT_EQ(run.out, "from,to,lanes,lanes_2,kind,edge_betweenness\na,b,2,3,,2\nB,c,,,ferry,2\n");
}

TEST_F(OwnRows, ThatMakeTwoArcsHaveTheSumOfBoth) {
  EXPECT_EQ(
      On("Source,Target,Type\na,b,Undirected\nb,c,Directed\n", {"--keep-columns", "Type"}).out,
      "Type,edge_betweenness\nUndirected,3\nDirected,2\n");
}

TEST_F(OwnRows, OfVerticesComeFromTheirTable) {
  const Words flags = {"--vertices",
                       scratch.Write("nodes.csv", "id;name;x;y\nb;Mill;15,5;48\na;Ford;15;48\n")};
  EXPECT_EQ(On("a b\nb c\n", flags + Words{"--keep-columns", "name"}, "betweenness").out,
            "vertex,name,betweenness\nb,Mill,1\na,Ford,0\nc,,0\n");
  const auto features =
      nlohmann::json::parse(Written("map.geojson", "a b\nb c\n", flags))["features"];
  EXPECT_EQ(features[0]["geometry"].dump(),
            R"({"coordinates":[[15,48],[15.5,48]],"type":"LineString"})");
  EXPECT_TRUE(features[1]["geometry"].is_null());
  EXPECT_THAT(last.err, HasSubstr("1 row has no geometry"));
  EXPECT_THAT(
      Written("dots.geojson", "a b\nb c\n", flags, "reach"),
      HasSubstr(R"({"vertex":"b","reach":2},"geometry":{"type":"Point","coordinates":[15.5,48]})"));
}

TEST_F(OwnRows, OfVerticesMayStandBetweenBlanksAsInTntp) {
  for (const auto& [name, text] : std::vector<std::pair<std::string, std::string>>{
           {"node.tntp", "Node \tX \tY \t;\n1   \t2.5 \t \t3 \t \t; \n"},
           {"bare.tntp", "1 2.5 3\n"},
           {"nodes.txt", "id x y\n1 2.5 3\n"}}) {
    EXPECT_EQ(
        On("1 2\n", {"--vertices", scratch.Write(name, text), "--keep-columns", "2,3"}, "reach")
            .out.substr(11),
        "reach\n1,2.5,3,1\n2,,,1\n")
        << name;
  }
}

TEST_F(OwnRows, HaveTheAttributesAndPlacesOfGraphFiles) {
  for (
      const char* const file : {
          R"(<graphml><key id="c" for="graph" attr.name="crs"/><key id="x" for="node" attr.name="x"/>
              <key id="y" for="node" attr.name="y"><default>2</default></key><key id="n" for="edge" attr.name="name"/>
              <graph><node id="a"><data key="x">1</data></node><node id="b"><data key="x">3</data><data key="y">4</data></node>
              <edge source="a" target="b"><data key="n">A &amp; B</data></edge></graph></graphml>)",
          R"(<gexf xmlns:viz="v"><graph><attributes class="edge"><attribute id="0" title="name"/></attributes><nodes>
              <node id="a"><viz:position x="1" y="2"/></node><node id="b"><viz:position x="3" y="4"/></node></nodes><edges>
              <edge source="a" target="b"><attvalues><attvalue for="0" value="A &amp; B"/></attvalues></edge></edges></graph></gexf>)",
          R"(graph [ node [ id a graphics [ x 1 y 2 ] ] node [ id b x 3 y 4 ] edge [ source a target b name "A &amp; B" ] ])",
          R"({"links": [{"source": "a", "target": "b", "name": "A & B"}],
               "nodes": [{"id": "b", "lon": 3, "lat": 4}, {"id": "a", "lon": 1, "lat": 2}]})"}) {
    EXPECT_THAT(Written("map.geojson", file, {"--keep-columns", "all"}),
                HasSubstr(R"({"source":"a","target":"b","name":"A & B","edge_betweenness":1.0},)"
                          R"("geometry":{"type":"LineString","coordinates":[[1,2],[3,4]]})"))
        << file << last.err;
  }
}

TEST_F(OwnRows, KeepTheirEndsInGraphMl) {
  EXPECT_THAT(Written("out.graphml", kStreetRows, {"--keep-columns", "name"}),
              HasSubstr(R"(<edge source="b" target="c"><data key="name">007</data>)"));
}

constexpr const char* kDrawnRows =
    "from,to,name,WKT\n"
    "a,b,\"</title><script>alert(\"\"&\x01\"\")</script>\",\"SRID=32633;LINESTRING Z (0 0 5, 500 0 "
    "5)\"\n"
    "b,c,Mill,\"SRID=32633;multilinestring((500 0,500 100),(500 100,500 250))\"\n"
    "c,d,Ford,\"SRID=32633;LINESTRING(500 250,1000 250)\"\n";

TEST_F(OwnRows, InAPictureTheHighestComeLastAndWidestWithALegend) {
  const std::string picture = Written("map.svg", kDrawnRows, {"--keep-columns", "name"});
  // North is up, and the longer side has 1000 pixels inside a margin of 20.
  const std::size_t side =
      picture.find(R"(d="M20.00 270.00L520.00 270.00" stroke="#b0c4d6" stroke-width="0.80")");
  const std::size_t middle = picture.find(
      R"(d="M520.00 270.00L520.00 170.00M520.00 170.00L520.00 20.00" stroke="#340a46" stroke-width="6.80")");
  EXPECT_LT(side, middle);
  EXPECT_LT(middle, picture.find(R"(<g id="legend")"));
  EXPECT_THAT(picture, testing::ContainsRegex(">edge_betweenness</text>.*>4</text>.*>3</text>"));
  EXPECT_THAT(picture, HasSubstr("&lt;/title&gt;&lt;script&gt;alert(&quot;&amp;\\x01&quot;)"));
  EXPECT_THAT(picture, Not(HasSubstr("<script")));
  EXPECT_THAT(Written("cut.svg", kDrawnRows, {"--by", "cut_off"}, "edge-vitality"),
              HasSubstr(">cut_off</text>"));
}

TEST_F(OwnRows, InGeoJsonTextStaysTextAndAProjectionIsNamed) {
  const auto map =
      nlohmann::json::parse(Written("map.geojson", kDrawnRows, {"--keep-columns", "all"}));
  EXPECT_EQ(map["crs"]["properties"]["name"], "urn:ogc:def:crs:EPSG::32633");
  EXPECT_EQ(map["features"][0]["properties"]["name"], "</title><script>alert(\"&\x01\")</script>");
  EXPECT_FALSE(map["features"][0]["properties"].contains("WKT"));
  EXPECT_EQ(
      map["features"][1]["geometry"].dump(),
      R"({"coordinates":[[[500,0],[500,100]],[[500,100],[500,250]]],"type":"MultiLineString"})");
}

TEST_F(OwnRows, AMapThatCannotBeDrawnIsRefusedBeforeAnyWork) {
  for (const auto& [input, refusal] : std::vector<std::pair<std::string, std::string>>{
           {kStreetRows, "a map needs a geometry"},
           {std::string(kDrawnRows) + "d,e,Cut,\"LINESTRING (1 2, 3\"\n",
            "'LINESTRING (1 2, 3' is no whole"}}) {
    Written("map.svg", input, {"--report", scratch.Path("report")});
    EXPECT_EQ(last.status, 2);
    EXPECT_THAT(last.err, HasSubstr(refusal));
    EXPECT_THAT(scratch.Names(), testing::IsEmpty());
  }
}

TEST(Wkt, IsRefusedUnlessItIsAPointOrLines) {
  EXPECT_TRUE(graph::ParseWkt(" point ZM(1 -2e3 3 4)\n").is_point());
  EXPECT_TRUE(graph::ParseWkt("LINESTRING EMPTY").parts.empty());
  for (const char* const text :
       {"POLYGON ((0 0, 1 1, 0 1, 0 0))", "LINESTRING (1 2)", "POINT (1 2, 3 4)",
        "LINESTRING (1 2, nan 4)", "LINESTRING (1 2, 3 4) x", "POINT (1e999 0)",
        "MULTILINESTRING (1 2, 3 4)"})
    EXPECT_TRUE(Rejects("is no whole", [&] { graph::ParseWkt(text); })) << text;
}

}  // namespace
}  // namespace edgewise::test
