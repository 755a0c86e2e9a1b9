// The formats that are more than an edge list.
#include <fmt/ranges.h>
#include "graph/io/limits.h"
#include "tests/graph/reading.h"

namespace edgewise::test {
namespace {

constexpr const char* kBanner = "%%MatrixMarket matrix coordinate pattern general\n";

std::string Sample(const std::string& name) { return SourceFolder() / "tests/formats" / name; }

std::string GraphMl(std::string_view body, std::string_view before = "") {
  return fmt::format("<?xml version='1.0'?>{}<graphml>\n<graph>{}</graph></graphml>", before, body);
}

std::string Repeated(std::string_view text, std::size_t count) {
  return fmt::format("{}", fmt::join(std::vector(count, text), ""));
}

TEST(Formats, AllGiveTheSameGraph) {
  const std::vector<std::pair<std::string, std::string>> samples = {
      {"kite.csv", "edgelist"},
      {"kite-titled.csv", "edgelist"},
      {"kite.edgelist", "edgelist"},
      {"kite.snap", "snap"},
      {"kite.konect", "konect"},
      {"kite.graph", "metis"},
      {"kite.mtx", "matrix-market"},
      {"kite.dimacs", "dimacs"},
      {"kite.net", "pajek"},
      {"kite.gml", "gml"},
      {"kite.graphml", "graphml"},
      {"kite.e", "graphalytics"},
      {"kite.v", "graphalytics"},
      {"kite.gexf", "gexf"},
      {"kite.json", "node-link"},
      {"kite-matrix.csv", "matrix"},
      {"kite.adjlist", "adjacency-list"},
      {"kite.lgl", "lgl"}};
  for (const auto& [name, format] : samples) {
    SCOPED_TRACE(name);
    const ReadResult read = ReadGraph({Sample(name)}, {.weighted = true});
    EXPECT_EQ(read.format, format);
    EXPECT_THAT(SortedEdges(read.graph),
                ElementsAre("1 - 2: 0.5", "1 - 3: 2", "2 - 3: 1.5", "3 - 4: 1", "4 - 5: 12"));
    EXPECT_EQ(read.graph.info().vertices, format == "edgelist" || format == "snap" ? 5 : 6);
    EXPECT_THAT(read.warnings, IsEmpty());
    EXPECT_TRUE(ReadGraph({Sample(name)}).weights_left_out);
    EXPECT_EQ(Edges(ReadGraph({Sample(name)}, {.weighted_if_stated = true})), Edges(read));
  }
}

TEST(Formats, ThatDeclareTheirSizeAreNeverReadInPart) {
  for (const char* name : {"kite.snap", "kite.konect", "kite.mtx", "kite.graph", "kite.dimacs",
                           "kite.gml", "kite.graphml", "kite.gexf", "kite.json", "kite.tntp"}) {
    const std::string text = ReadFile(Sample(name));
    const std::size_t header_end = text.find('\n', text.find_first_of("56["));
    for (std::size_t end = header_end; end + 1 < text.size(); end = text.find('\n', end + 1))
      EXPECT_TRUE(Rejects(name, [&] { Read(text.substr(0, end + 1), {}, name); })) << end;
  }
}

TEST(Formats, RefuseMoreThanTheyDeclare) {
  EXPECT_TRUE(Refused(kBanner + std::string("2 2 1\n1 2\n2 1\n"),
                      "line 4: this is more than the 1 entry that line 2 declares"));
  EXPECT_TRUE(Refused("p sp 2 1\na 1 3 1\n", "line 2: the target is '3', but the vertices are"));
  EXPECT_TRUE(Refused("% sym\n% 1 2 2\n1 2\n2 2\n", "line 4: this is more than the 1 edge"));
  EXPECT_TRUE(Refused("*Vertices 2\n*Edges\n0 1\n", "line 3: the source is '0'"));
  EXPECT_TRUE(Refused("2 1\n2\n1\n1\n", "line 4: this is more than", {.format = "metis"}));
  EXPECT_TRUE(Refused("# Nodes: 4 Edges: 1\n1 2\n2 3\n3 4\n", "line 1: this declares 1 edge, but"));
  EXPECT_TRUE(Refused("graph [ node [ id 1 ]\nedge [ source 1 target 2 ] ]",
                      "line 2: this edge names the vertex '2', which the file does not declare"));
  EXPECT_TRUE(Refused(GraphMl("<node id='a'/>\n<node id='a'/>"), "line 3: the vertex 'a' is"));
  EXPECT_TRUE(Rejects("g.e: line 2: this edge names the vertex '3', which g.v does not",
                      [] { ReadBytes({{"g.e", "1 2\n2 3\n"}, {"g.v", "1\n2\n"}}, {}); }));
}

TEST(Formats, AreBelievedAboutDirectionUnlessAFlagSaysOtherwise) {
  for (const std::string& text :
       {kBanner + std::string("2 2 2\n1 2\n2 1\n"), std::string("% asym\n1 2\n2 1\n"),
        std::string("p sp 2 2\na 1 2 1\na 2 1 1\n"), std::string("*Vertices 2\n*Arcs\n1 2\n2 1\n"),
        std::string("*Vertices 2\n*Matrix\n0 1\n1 0\n"),
        std::string("graph [ directed 1 node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 ] "
                    "edge [ source 2 target 1 ] ]")}) {
    EXPECT_EQ(Edges(text), "1>2 2>1") << text;
    EXPECT_EQ(Edges(text, {.directed = false}), "1>2") << text;
  }
  EXPECT_EQ(Edges("*Vertices 3\n*Arcs\n1 2\n*Edges\n2 3\n"), "1>2 2>3 3>2");
  EXPECT_EQ(Edges("2 1\n2\n1\n", {.directed = true, .format = "metis"}), "1>2 2>1");
  EXPECT_TRUE(Rejects("a is directed, but b is not",
                      [] { ReadBytes({{"a", "% asym\n1 2\n"}, {"b", "% sym\n2 3\n"}}, {}); }));
}

TEST(Formats, GoBySignatureThenByNameUnlessOneIsGiven) {
  const std::string matrix = kBanner + std::string("2 2 1\n1 2\n");
  EXPECT_EQ(Read(matrix, {}, "odd.graph").format, "matrix-market");
  EXPECT_EQ(Edges(matrix, {.format = "edgelist"}), "2>2 1>2");
  EXPECT_TRUE(Rejects("Its name says that it is metis; --format names another",
                      [] { Read("a b\n", {}, "edges.graph"); }));
  EXPECT_TRUE(Refused("a b\n", "the format 'excel' is not known", {.format = "excel"}));
  EXPECT_TRUE(Refused("digraph {\na -> b\n}\n", "looks like Graphviz's DOT"));
  EXPECT_TRUE(Refused("1 ash\n2 elm\n#\n1 2\n", "looks like TGF"));
  EXPECT_TRUE(Refused("*Node data\nID\n1\n", "VNA"));
  EXPECT_TRUE(Refused("# ash\nelm 2\n# elm\nfir 1\n", "pass --format lgl"));
  EXPECT_TRUE(Refused("<?xml version='1.0'?><osm/>", "this XML is <osm>"));
  EXPECT_TRUE(Refused(matrix, "--delimiter has no effect", {.delimiter = ','}));
}

TEST(Snap, CountsTheRowsOfAllItsParts) {
  const NamedBytes first = {"1", "# Nodes: 4 Edges: 3\n1 2\n2 3\n"};
  EXPECT_EQ(Edges(ReadBytes({first, {"2", "3 4\n"}}, {})), "1>2 2>3 3>4");
  EXPECT_TRUE(Refused(first.bytes, "the file may be cut short; --format edgelist reads it"));
}

TEST(Konect, KeepsTheSidesOfABipartiteGraphApart) {
  EXPECT_THAT(Ids(Read("% bip unweighted\n% 1 1 2\n1 1\n")), ElementsAre("L1", "R1", "R2"));
}

TEST(MatrixMarket, MayBeADenseArrayButMustBeSquare) {
  EXPECT_EQ(
      Edges("%%MatrixMarket matrix array real general\n2 2\n0\n3\n0.0\n4\n", {.weighted = true}),
      "2>1:3 2>2:4");
  EXPECT_TRUE(Refused(kBanner + std::string("2 3 0\n"), "line 2: the matrix is 2 by 3"));
}

TEST(MatrixMarket, HasNoEdgeForAStoredZeroUnlessThatMayBeAWeight) {
  const char* const text = "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 2 3\n2 1 0\n";
  EXPECT_EQ(Edges(text), "1>2");
  EXPECT_TRUE(Refused(text, "line 4: this entry is a stored 0", {.weighted = true}));
  EXPECT_EQ(Edges(text, {.weighted = true, .zero_edges = true}), "1>2:3 2>1:0");
  EXPECT_EQ(Edges(text, {.weighted = true, .zero_edges = false}), "1>2:3");
}

TEST(Matrix, IsReadWithLabelsOnBothSidesOneOrNone) {
  for (const char* text :
       {",a,b,c\na,0,2,0\nb,0,0,3\nc,0,0,0\n", "a b c\na 0 2 0\nb 0 0 3\nc 0 0 0\n",
        "from;a;b;c\nc;0;;0\na;NA;2,0;0\nb;0;0;3\n"})
    EXPECT_EQ(Edges(text, {.weighted = true}), "a>b:2 b>c:3") << text;
  for (const char* text : {"a,b,c\n0,1,0\n1,0,1\n0,1,0\n", "a 0 1 0\nb 1 0 1\nc 0 1 0\n"})
    EXPECT_EQ(Edges(text, {.format = "matrix"}), "a>b b>c") << text;
  EXPECT_EQ(Edges(",0,1,2\n0,0,1,0\n1,1,0,1\n2,0,1,0\n", {.directed = true}), "0>1 1>0 1>2 2>1");
  EXPECT_TRUE(Refused(",a,b\na,0,1\nb,,0\n", "one half of this matrix is left empty"));
  EXPECT_TRUE(Refused("0 1\n1 0\n1 1\n0 0\n",
                      "line 3: the matrix has 2 columns, and this is one row more",
                      {.format = "matrix"}));
  EXPECT_TRUE(Refused("0 1 1\n1 0 1\n", "2 rows and 3 columns", {.format = "matrix"}));
  EXPECT_TRUE(Refused(",a,b\nx,0,1\ny,1,0\n", "line 2: the label 'x' stands above no column",
                      {.format = "matrix"}));
}

TEST(AdjacencyList, HasAVertexAndItsNeighboursOnEachLine) {
  const ReadOptions list = {.format = "adjacency-list"};
  for (const char* text :
       {"a b c\nb c\nd\n", "a,b,c\nb,c,\nd,,\n", "a: b, c\nb: c\nd:\n", "a\tb\tc\nb\tc\nd\n"}) {
    EXPECT_EQ(Edges(text, list), "a>b a>c b>c") << text;
    EXPECT_EQ(Read(text, list).graph.info().vertices, 4) << text;
  }
  EXPECT_EQ(Read("hub" + Repeated(" x", 2 * graph::kMaxCells), list).repeated_edges,
            2 * graph::kMaxCells - 1);
  EXPECT_TRUE(Refused("Old Town,Mill\n", "pass --delimiter comma", list));
  EXPECT_TRUE(Refused("a 2\nb {}\n", "line 1: this declares 2 neighbours", list));
}

TEST(Sif, HasARelationBetweenAVertexAndItsNeighbours) {
  const ReadResult read = ReadGraph({Sample("kite.sif")});
  EXPECT_EQ(Edges(read), "1>2 1>3 2>3 3>4 4>5");
  EXPECT_EQ(read.graph.info().vertices, 6);
  EXPECT_THAT(Ids(Read("Far End\nOld Town\tleads to\tMill\n", {.format = "sif"})),
              ElementsAre("Far End", "Old Town", "Mill"));
  EXPECT_TRUE(Refused("a b\n", "line 1: the relation has no target", {.format = "sif"}));
}

TEST(Tntp, IsDirectedAndTakesItsWeightsByName) {
  const ReadResult read = ReadGraph({Sample("kite.tntp")}, {.weight_column = "length"});
  EXPECT_THAT(SortedEdges(read.graph),
              ElementsAre("1 > 2: 0.5", "1 > 3: 2", "2 > 3: 1.5", "3 > 4: 1", "4 > 5: 12"));
  EXPECT_EQ(read.graph.info().vertices, 6);
  EXPECT_TRUE(
      Refused(ReadFile(Sample("kite.tntp")), "there are Capacity, Length", {.weighted = true}));
  EXPECT_TRUE(
      Refused("<NUMBER OF ZONES> 2\n<TOTAL OD FLOW> 5\n", "line 2: this is a table of trips"));
}

TEST(Gexf, HasTypesAndAttributesForItsEdges) {
  const char* const text =
      "<gexf><graph defaultedgetype='directed'><attributes class='edge'><attribute id='0' "
      "title='km'>"
      "<default>7</default></attribute></attributes><nodes><node id='a'><nodes><node "
      "id='b'/></nodes></node><node id='c'/></nodes>"
      "<edges><edge source='a' target='b'><attvalues><attvalue for='0' "
      "value='2'/></attvalues></edge>"
      "<edge source='b' target='c' type='mutual'/></edges></graph></gexf>";
  EXPECT_EQ(Edges(text, {.weight_column = "km"}), "a>b:2 b>c:7 c>b:7");
  EXPECT_TRUE(Refused(text, "no edge has a weight", {.weighted = true}));
  EXPECT_TRUE(Refused(text, "--weight-column names another, of 'km'", {.weight_column = "miles"}));
}

TEST(NodeLink, NamesNodesByIdByNameOrByPlace) {
  for (
      const char* text :
      {R"({"links": [{"source": "a", "target": "b", "weight": 0.5, "x": NaN}], "nodes": [{"id": "a"}, {"id": "b"}]})",
       R"({"nodes": [{"name": "a"}, {"name": "b"}], "links": [{"source": 0, "target": 1, "value": 0.5}]})",
       R"({"nodes": [{"id": "b"}, {"id": "a"}], "edges": [{"source": 1, "target": 0, "weight": 0.5}]})",
       R"([{"source": "a", "target": "b", "note": "NaN \" NaN", "weight": "0.5"}])"}) {
    EXPECT_EQ(Edges(text, {.weighted = true}), "a>b:5") << text;
  }
  EXPECT_EQ(Edges(R"({"nodes": [{"id": 1}, {"id": 0}], "links": [{"source": 0, "target": 1}]})"),
            "0>1");
  EXPECT_EQ(Edges(R"({"links": [{"source": [0, 0], "target": [0, 1]}]})"), "(0, 0)>(0, 1)");
  EXPECT_TRUE(
      Read(R"({"links": [{"source": 0, "target": 1}], "directed": true})").graph.info().directed);
  EXPECT_TRUE(Refused("{\"nodes\": [{\"id\": 5}],\n\"links\": [{\"source\": 0, \"target\": 5}]}",
                      "line 2: this edge names the vertex '0'"));
  EXPECT_TRUE(Refused(R"({"nodes": [], "adjacency": []})", "is not a graph of"));
  EXPECT_TRUE(Refused("{\"source\": 1}\n{\"source\": 2}\n", "line 2: the JSON is not well-formed"));
}

TEST(Keys, ThatDifferInCaseAreNotMixedUp) {
  const std::string gml = "graph [ node [ id 1 ] edge [ source 1 target 1 Length 2 length 3 ] ";
  const char* const graphml =
      "<graphml><key id='a' for='edge' attr.name='Length'/><key id='b' for='edge' "
      "attr.name='length'/><graph><node id='1'/>"
      "<edge source='1' target='1'><data key='a'>2</data><data "
      "key='b'>3</data></edge></graph></graphml>";
  for (const std::string& text : {gml + "]", std::string(graphml)}) {
    EXPECT_EQ(Edges(text, {.weight_column = "Length"}), "1>1:2");
    EXPECT_EQ(Edges(text, {.weight_column = "length"}), "1>1:3");
    EXPECT_TRUE(Refused(text, "may mean 'Length' or 'length'", {.weight_column = "LENGTH"}));
  }
  EXPECT_TRUE(Refused(gml + "edge [ source 1 target 1 Length 2 ] ]", "this edge has no weight",
                      {.weight_column = "length"}));
}

TEST(Gml, DecodesEntitiesByName) {
  EXPECT_THAT(
      Ids(Read("graph [ node [ id 1 label \"K&ouml;ln &Omega;&euro;&diams;&amp;&no;\" ] ]")),
      ElementsAre("K\u00F6ln \u03A9\u20AC\u2666&&no;"));
}

TEST(Graphalytics, FollowsTheNamesOfItsProperties) {
  const Scratch scratch;
  const std::string edges = scratch.Write("g.e", "1 2 1999 3\n");
  scratch.Write("g.properties", "graph.g.edge-properties.names = year, weight\n");
  for (const std::string& path : {edges, scratch.Path("")}) {
    EXPECT_EQ(Edges(ReadGraph({path}, {.weighted = true})), "1>2:3");
    EXPECT_EQ(Edges(ReadGraph({path}, {.weight_column = "year"})), "1>2:1999");
  }
  scratch.Write("g.properties", "graph.g.meta.vertices = 3\n");
  EXPECT_TRUE(Rejects("declares 3 vertices, but the edges have 2", [&] { ReadGraph({edges}); }));
}

TEST(Metis, ListsEachEdgeAtBothEnds) {
  EXPECT_THAT(Ids(Read("3 1\n\n3\n2\n", {.format = "metis"})), ElementsAre("1", "2", "3"));
  EXPECT_TRUE(Refused("3 1\n2\n\n1\n", "line 2: vertex 1 lists 2, but line 3 does not",
                      {.format = "metis"}));
}

TEST(Labels, AreTheIdsOnlyIfAllVerticesHaveDistinctOnes) {
  EXPECT_THAT(Ids(Read("*Vertices 2\n1 \"Old Town\"\n2 007\n*Edges\n")),
              ElementsAre("Old Town", "007"));
  EXPECT_THAT(Ids(Read("*Vertices 2\n1 a\n*Edges\n")), ElementsAre("1", "2"));
  EXPECT_THAT(Ids(Read("graph [ node [ id 5 label \"a\" ] node [ id 6 label \"a\" ] ]")),
              ElementsAre("5", "6"));
}

TEST(GraphMl, ExpandsNoEntityThatADocumentDeclares) {
  const Scratch scratch;
  const std::string external = fmt::format("SYSTEM '{}'", scratch.Write("other", "text"));
  for (const std::string& doctype :
       {"<!DOCTYPE graphml [<!ENTITY x " + external + ">]>", "<!DOCTYPE graphml " + external + ">",
        std::string("<!DOCTYPE graphml [<!ENTITY x 'text'>]>")}) {
    EXPECT_TRUE(Refused(GraphMl("<node id='a&x;'/>", doctype), "the entity 'x' is not read"));
  }
  EXPECT_THAT(Ids(Read(GraphMl("<node id='a&amp;b'/>", "<!DOCTYPE graphml " + external + ">"))),
              ElementsAre("a&b"));
}

TEST(Limits, AreHeldBeforeMemoryIsTaken) {
  const Scratch scratch;
  for (const std::string& text :
       {kBanner + std::string("2000000000 2000000000 0\n"), std::string("p sp 2000000000 0\n"),
        std::string("% sym\n% 0 2000000000 2000000000\n"), std::string("*Vertices 2000000000\n"),
        std::string("<NUMBER OF NODES> 2000000000\n<NUMBER OF LINKS> 0\n")}) {
    EXPECT_TRUE(Rejects("but at most 50,000,000 vertices may be named nowhere",
                        [&] { ReadGraph({scratch.Write("huge", text)}); }));
  }
  EXPECT_TRUE(Refused("p sp 2 99999999999999999999999\n", "but can be at most 4294967294"));
  EXPECT_TRUE(Refused("p sp 2 4000000000\n", "declares 4,000,000,000 edges, but there are 0"));
  EXPECT_TRUE(
      Refused("graph [" + Repeated(" a [", graph::kMaxNesting), "nested more than 1000 deep"));
  EXPECT_TRUE(
      Refused("{\"a\": " + Repeated("[", graph::kMaxNesting), "nested more than 1000 deep"));
  EXPECT_TRUE(
      Refused("<gexf>" + Repeated("<a>", graph::kMaxNesting), "nested more than 1000 deep"));
  EXPECT_TRUE(Refused(Repeated("0 ", graph::kMaxCells + 1), "line 1: this row has more than",
                      {.format = "matrix"}));
  EXPECT_TRUE(Refused(GraphMl(Repeated("<a>", graph::kMaxNesting)), "nested more than 1000 deep"));
}

// The name of each file starts with its fuzzer's.
TEST(FuzzedInputs, BreakNoPromise) {
  for (const auto& file :
       std::filesystem::directory_iterator(SourceFolder() / "tests/fuzz/found")) {
    const std::string name = file.path().filename();
    EXPECT_EQ(FindBrokenPromise(name.substr(0, name.find('.')), ReadFile(file)), "") << name;
  }
}

// Each line of the index has a file, its vertices, its edges, and whether it is directed.
TEST(RealFiles, HaveTheirPublishedCounts) {
  if (!DataFolder()) GTEST_SKIP() << "EDGEWISE_DATA names no folder";
  const std::filesystem::path folder = *DataFolder() / "formats";
  const auto index = ParseCsv(ReadFile(folder / "counts.csv"));
  ASSERT_GT(index.size(), 1);
  for (const auto& entry : std::span(index).subspan(1)) {
    const GraphInfo info = ReadGraph({folder / entry[0]}).graph.info();
    EXPECT_EQ(fmt::format("{} {} {}", info.vertices, info.edges, info.directed ? "yes" : "no"),
              fmt::format("{} {} {}", entry[1], entry[2], entry[3]))
        << entry[0];
  }
}

}  // namespace
}  // namespace edgewise::test
