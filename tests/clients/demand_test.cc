// Trips, zones, radii and closures, from the files that people have them in.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/process.h"

namespace edgewise::test {
namespace {

using testing::HasSubstr;

// Zone 2 would be a short cut from zone 1 to zone 3. Nothing leads back to 1.
constexpr const char* kZonedNetwork =
    "<NUMBER OF ZONES> 3\n<NUMBER OF NODES> 5\n<FIRST THRU NODE> 4\t\t\n<NUMBER OF LINKS> 5\n"
    "<END OF METADATA>\n\n~\tinit_node\tterm_node\tcapacity\tlength\tfree_flow_time\t;\n"
    "\t1\t4\t9\t0\t0\t;\n\t4\t2\t9\t1\t1\t;\n\t2\t5\t9\t1\t1\t;\n\t4\t5\t9\t7\t7\t;"
    "\n\t5\t3\t9\t0\t0\t;\n";

class DemandFiles : public testing::Test {
 protected:
  Outcome OnSquare(const std::string& algorithm, const Words& flags) const {
    return Edgewise(Words{"run", algorithm, "-", "--weighted", "--quiet"} + flags,
                    {"from,to,weight\na,b,0.1\nb,c,0.2\nc,d,1\nd,a,1\nc,e,2\n"});
  }

  Outcome WithFile(const std::string& flag, const std::string& text,
                   const std::string& algorithm = "edge-betweenness") const {
    return OnSquare(algorithm, {flag, scratch.Write("side.csv", text)});
  }

  Scratch scratch;
};

TEST_F(DemandFiles, OfTntpAreRoutedAroundZonesAndTheRestIsReported) {
  const std::string trips = scratch.Write("trips.tntp",
                                          "<NUMBER OF ZONES> 3\r\n<TOTAL OD FLOW> "
                                          "1.175e+002\r\n<END OF METADATA>\r\n~ a comment\r\n\r\n"
                                          "Origin \t1 \r\n  1 :  5.0;  2 :\t10.0;\r\n3 : 100 ; "
                                          "\r\nOrigin 2\r\nOrigin 3\r\n 1 : 2.5;  9 : 0.0;\r\n");
  const Words run = {"run",
                     "edge-betweenness",
                     scratch.Write("net.tntp", kZonedNetwork),
                     "--weight-column",
                     "free_flow_time",
                     "--trips"};
  const Outcome loads = Edgewise(run + Words{trips, "--report", scratch.Path("report")});
  EXPECT_EQ(loads.out,
            "source,target,edge_betweenness\n1,4,110\n4,2,10\n2,5,0\n4,5,100\n5,3,100\n");
  EXPECT_THAT(loads.err, HasSubstr("unrouted trips of edge-betweenness: 2.5\n"));
  EXPECT_EQ(nlohmann::json::parse(ReadFile(scratch.Path("report")))["unrouted_trips"], 2.5);

  const std::string whole = ReadFile(trips);
  EXPECT_THAT(
      Edgewise(run + Words{scratch.Write("cut", whole.substr(0, whole.find("3 : 100")))}).err,
      HasSubstr("may be cut short"));
  EXPECT_THAT(Edgewise(run + Words{scratch.Write("bad", whole + "2 : -1;\n")}).err,
              HasSubstr("line 12: trips cannot be negative, as '-1' is"));
  EXPECT_THAT(Edgewise(run + Words{run[2]}).err, HasSubstr("a TNTP network, and not its trips"));
}

TEST_F(DemandFiles, KeepTheirZonesInASubgraphAndBesideListedOnes) {
  const Words run = {"run", "reach", scratch.Write("net.tntp", kZonedNetwork),
                     "--largest-component"};
  EXPECT_EQ(Edgewise(run + Words{"--no-through", scratch.Write("also", "5\n")}).out,
            "vertex,reach\n1,3\n2,1\n3,0\n4,2\n5,1\n");
}

TEST_F(DemandFiles, OfTripsGiveTheSameHoweverTheyAreLaidOut) {
  for (const char* const text :
       {"a c 3\nc a 0.5\ne c 1\n",
        "origin,destination,trips\na,c,1\nc,a,0.5\ne,c,1\na,c,2\nb,b,9\n",
        "count;to;from\r\n3;c;a\r\n0,5;a;c\r\n1;c;e\r\n", ",o,d,n\n0,a,c,3\n1,c,a,.5\n2,e,c,1\n",
        "mode,Origin,Destination,Trips\ncar,a,c,3.5\nbus,e,c,1\n"}) {
    EXPECT_EQ(WithFile("--trips", text).out,
              "source,target,edge_betweenness\na,b,3.5\nb,c,3.5\nc,d,0\nd,a,0\nc,e,1\n")
        << text;
  }
}

TEST_F(DemandFiles, MayHaveWholeIdsWrittenAsFractions) {
  const auto loads = [&](const std::string& graph, const std::string& trips) {
    return Edgewise({"run", "edge-betweenness", "-", "--ids", "exact", "--trips",
                     scratch.Write("trips.csv", "origin,destination,trips\n" + trips)},
                    {graph});
  };
  EXPECT_EQ(loads("0 1\n1 10\n", "1.0,10.00,3.0\n0.0,1.0,0.5\n").out,
            "source,target,edge_betweenness\n0,1,0.5\n1,10,3\n");
  EXPECT_EQ(loads("0 1\n1 1.0\n", "0,1.0,2\n").out,
            "source,target,edge_betweenness\n0,1,2\n1,1.0,2\n");
  for (const std::string other : {"1.10", "1e+01", "v1.0"}) {
    EXPECT_THAT(loads("1 1.1\n1 10\n1 v1\n", "1," + other + ",2\n").err,
                HasSubstr("line 2: the graph has no vertex '" + other));
  }
}

TEST_F(DemandFiles, OfWeightsHaveOneForEachVertexOrTwo) {
  for (const char* const text : {"a 2 0\nc 0 3\n", "id,people,jobs\na,1,0\nc,0,3\na,1,0\n",
                                 "destination,node,origin\n0,a,2\n3,c,0\n"})
    EXPECT_THAT(WithFile("--vertex-weights", text).out, HasSubstr("\na,b,3\nb,c,3\nc,d,0\n"))
        << text;
  for (const char* const text :
       {"a 2\nc 3\n", ",id,people\n0,a,2\n1,c,3\n", "id,x,y,weight\na,7,7,2\nc,8,8,3\n",
        "vertex,weight,note\na,2,old\nc,3,new\n"})
    EXPECT_THAT(WithFile("--vertex-weights", text).out, HasSubstr("\na,b,6\nb,c,6\nc,d,0\n"))
        << text;
}

TEST_F(DemandFiles, AreRefusedByTheLineThatIsWrong) {
  for (const auto& [flag, text, refusal] : std::vector<std::array<std::string, 3>>{
           {"--trips", "a c 1\n\na z 1\n", "line 3: the graph has no vertex 'z'"},
           {"--trips", "a c 1\nb c -2\n", "line 2: trips cannot be negative, as '-2' is"},
           {"--trips", "a c 1\nb c inf\n", "line 2: trips must be a finite number"},
           {"--without", "u,v,key\na,b,\n", "line 2: key must be a finite number"},
           {"--trips", "a c\n", "needs origin and destination and trips"},
           {"--vertex-weights", "a 1\nb lots\n", "line 2"},
           {"--targets", "a\nz\n", "line 2: the graph has no vertex 'z'"},
           {"--without", "a b\na c\n", "line 2: the graph has no edge from 'a' to 'c'"},
           {"--without", "u,v,key\na,b,1\n",
            "line 2: the graph has no edge from 'a' to 'b' with the key 1"}}) {
    const Outcome refused = WithFile(flag, text);
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr(refusal));
  }
}

TEST_F(DemandFiles, OfClosuresGiveWhatTheGraphWithoutThoseEdgesWould) {
  const auto rest = [](const std::string& algorithm) {
    return Edgewise({"run", algorithm, "-", "--weighted"}, {"a b 0.1\nc d 1\nd a 1\nc e 2\n"}).out;
  };
  for (const char* const text :
       {"b c\n", "c,b\nb,c\n", "u,v\nb,c\n", "b c 0.2\n", "bus0\tbus1\nc\tb\n",
        "name,target,source,edge_betweenness\nBridge,c,b,4\n"})
    EXPECT_EQ(WithFile("--without", text).out, rest("edge-betweenness")) << text;
  for (const char* const algorithm : {"closeness", "pagerank", "edge-vitality"})
    EXPECT_EQ(WithFile("--without", "b c\n", algorithm).out, rest(algorithm)) << algorithm;
}

TEST_F(DemandFiles, CloseAllParallelEdgesUnlessAKeyPicksOne) {
  const auto left = [&](const std::string& closed) {
    return Edgewise({"run", "edge-betweenness", "-", "--directed", "--multigraph", "--keep-columns",
                     "key", "--without", scratch.Write("closed", closed)},
                    {"u,v,key\n1,2,0\n1,2,1\n2,1,0\n"})
        .out;
  };
  EXPECT_EQ(left("1 2\n"), "key,edge_betweenness\n0,\n1,\n0,1\n");
  EXPECT_EQ(left("u,v,key\n1,2,1\n"), "key,edge_betweenness\n0,1\n1,\n0,1\n");
}

TEST_F(DemandFiles, CloseTheEdgeThatHasTheKeyWhereverItStands) {
  const auto left = [&](const std::string& graph, const std::string& closed, const Words& flags) {
    return Edgewise(Words{"run", "closeness", "-", "--weighted", "--quiet", "--without",
                          scratch.Write("closed", "u,v,key\n" + closed)} +
                        flags,
                    {graph});
  };
  for (const char* const graph :
       {"u,v,key,weight\n1,2,3,4\n1,2,0,8\n",
        R"({"nodes": [{"id": 1}, {"id": 2}], "links": [{"source": 1, "target": 2, "key": 3,
            "weight": 4}, {"source": 1, "target": 2, "key": 0, "weight": 8}]})",
        "graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 key 3 weight 4 ]\n"
        "edge [ source 1 target 2 key 0 weight 8 ] ]",
        R"(<graphml><key id="w" for="edge" attr.name="weight"/><graph edgedefault="undirected">
           <node id="1"/><node id="2"/><edge source="1" target="2" id="3"><data key="w">4</data></edge>
           <edge source="1" target="2" id="0"><data key="w">8</data></edge></graph></graphml>)"}) {
    SCOPED_TRACE(graph);
    EXPECT_EQ(left(graph, "1,2,0", {"--multigraph"}).out, "vertex,closeness\n1,0.25\n2,0.25\n");
    EXPECT_EQ(left(graph, "2,1,3", {"--multigraph"}).out, "vertex,closeness\n1,0.125\n2,0.125\n");
    EXPECT_THAT(left(graph, "1,2,1", {"--multigraph"}).err, HasSubstr("'2' with the key 1\n"));
    EXPECT_THAT(left(graph, "1,2,0", {}).err, HasSubstr("merged with a parallel one"));
    EXPECT_EQ(left(graph, "1,2,0\n1,2,3", {}).out, "vertex,closeness\n1,0\n2,0\n");
  }
  EXPECT_EQ(left("1 2 4\n1 2 8\n", "1,2,1", {"--multigraph"}).out,
            "vertex,closeness\n1,0.25\n2,0.25\n");
}

TEST_F(DemandFiles, NameTheEdgesOfAClosureStudy) {
  const std::string edges = scratch.Write("edges", "e c\nb a\n");
  EXPECT_EQ(OnSquare("edge-vitality", {"--edges", edges}).out,
            "source,target,added_distance,cut_off\na,b,5.6,0\nc,e,0,4\n");
  EXPECT_EQ(
      OnSquare("edge-vitality", {"--edges", edges, "--without", scratch.Write("closed", "b c\n"),
                                 "--top", "1", "--by", "cut_off"})
          .out,
      "source,target,added_distance,cut_off\na,b,0,4\n");
}

TEST_F(DemandFiles, RadiiAreDecimalsAndGiveAColumnEachInTheirOrder) {
  EXPECT_EQ(OnSquare("reach", {"--radius", "0.3, inf,0.29"}).out,
            "vertex,reach_0.3,reach_inf,reach_0.29\na,2,4,1\nb,2,4,2\nc,2,4,1\nd,0,4,0\ne,0,4,0\n");
  EXPECT_EQ(OnSquare("edge-betweenness", {"--radius", "inf"}).out,
            OnSquare("edge-betweenness", {}).out);
  const std::string job =
      scratch.Write("job.toml", "[steps.near]\naction = 'reach'\nradius = [0.3, inf]\n");
  EXPECT_THAT(OnSquare("--job=" + job, {"--top", "1", "--by", "reach_inf"}).out,
              HasSubstr("\na,2,4\n"));
  for (const auto& [flags, refusal] : std::vector<std::pair<Words, std::string>>{
           {{"--radius", "1,1.0"}, "lists 1 twice"},
           {{"--radius", "-1"}, "at least 0"},
           {{"--radius", "400m"}, "takes a number"},
           {{"--radius", "1,2", "--top", "1", "--by", "betweenness"},
            "has betweenness_1, betweenness_2"},
           {{"--normalized", "--targets", scratch.Write("t", "a\n")}, "exclude each other"}})
    EXPECT_THAT(OnSquare("betweenness", flags).err, HasSubstr(refusal));
}

}  // namespace
}  // namespace edgewise::test
