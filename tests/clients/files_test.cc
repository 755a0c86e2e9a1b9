// `edgewise info` and `convert`, and results as files, as a user sees them.
#include <gmock/gmock.h>

#include <map>

#include "clients/cli/process/memory_cap.h"
#include "edgewise/graph.h"
#include "tests/support/cases.h"
#include "tests/support/errors.h"

namespace edgewise::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::string Sample(const std::string& name) { return SourceFolder() / "tests/formats" / name; }

TEST(Info, CountsLoopsInAndRepeatsOut) {
  const Launch launch{.input = "a b 1\nb a 2\nb b 3\n"};
  EXPECT_EQ(Edgewise({"info", "-", "--json", "--weighted"}, launch).out, R"({
  "format": "edgelist",
  "vertices": 2,
  "edges": 2,
  "self_loops": 1,
  "repeated_edges": 1,
  "directed": false,
  "weighted": true
}
)");
  EXPECT_THAT(Edgewise({"info", "-", "--directed"}, launch).out, HasSubstr("edges           3\n"));
}

TEST(Convert, PassesOnEachFlagOfReading) {
  const Outcome run = Edgewise({"convert", "-", "-", "--weighted", "--skip-lines", "1",
                                "--decimal-mark", "comma", "--encoding", "CP1251", "--spreadsheet"},
                               {.input = "x;y;1\n\xC6;=b;1.500\n"});
  EXPECT_EQ(run.out, "source,target,weight\n\u0416,'=b,1500\n") << run.err;
}

TEST(Convert, ToEveryFormatKeepsTheScores) {
  const Scratch scratch;
  for (const char* name :
       {"g.csv", "g.tsv", "g.txt", "g.mtx", "g.graph", "g.gr", "g.net", "g.gml", "g.graphml"}) {
    const std::string path = scratch.Path(name);
    ASSERT_EQ(Edgewise({"convert", Sample("kite.gml"), path}).status, 0) << name;
    EXPECT_EQ(Edgewise({"run", "betweenness", path, "--weighted", "--top", "3"}).out,
              "vertex,betweenness\n3,4\n4,3\n2,1.5\n")
        << name;
  }
}

TEST(Convert, KeepsTheWeightsThatAFileStatesUnlessToldNotTo) {
  const auto convert = [](const std::string& input, const Words& flags = {}) {
    return Edgewise(Words{"convert", "-", "-"} + flags, {.input = input});
  };
  EXPECT_EQ(convert("u,v,km\na,b,2\n").out, "source,target,weight\na,b,2\n");
  EXPECT_EQ(convert("a b\n").out, "source,target\na,b\n");
  EXPECT_EQ(convert("*Vertices 3\n*Edges\n1 2\n2 3 5\n").out,
            "source,target,weight\n1,2,1\n2,3,5\n");
  EXPECT_EQ(convert("*Vertices 2\n*Edges\n1 2\n").out, "source,target\n1,2\n");
  EXPECT_THAT(convert("a b -1\n").err, HasSubstr("pass --unweighted"));
  EXPECT_EQ(convert("a b -1\n", {"--unweighted"}).out, "source,target\na,b\n");
}

TEST(Convert, KeepsTheDirectionInEveryTable) {
  const Scratch scratch;
  for (const char* arcs : {"a b\nb c\n", "a b\nb a\n"}) {
    for (const char* name : {"g.csv", "g.tsv", "g.txt"}) {
      ASSERT_EQ(
          Edgewise({"convert", "-", scratch.Path(name), "--directed"}, {.input = arcs}).status, 0);
      const GraphInfo info = ReadGraph({scratch.Path(name)}).graph.info();
      EXPECT_TRUE(info.directed && info.edges == 2) << name << arcs;
    }
  }
}

TEST(Results, ReadBackWithoutTheirGuard) {
  const Outcome run = Edgewise({"run", "edge-betweenness", "-"}, {.input = "=1+1 '@b\n"});
  EXPECT_EQ(run.out, "source,target,edge_betweenness\n'=1+1,''@b,1\n");
  EXPECT_EQ(Edgewise({"run", "edge-betweenness", "-", "--no-spreadsheet"}, {.input = run.out}).out,
            "source,target,edge_betweenness\n=1+1,'@b,1\n");
}

TEST(Convert, SaysWhatTheOutputLoses) {
  const std::string warnings = Edgewise({"convert", Sample("kite.gml"), "-", "--quiet"}).err;
  EXPECT_THAT(warnings, HasSubstr("no place for 1 vertex without edges"));
  const Outcome run = Edgewise({"convert", "-", "-", "--to", "metis"}, {.input = "a b\n"});
  EXPECT_EQ(run.out, "% 1 = a\n% 2 = b\n2 1\n2\n1\n");
  EXPECT_THAT(run.err, HasSubstr("warning: this format has no ids"));
}

TEST(Convert, ThatIsRefusedLeavesAllFilesAsTheyWere) {
  const Scratch scratch;
  const std::string input = scratch.Write("in.csv", "a,b\x01\n");
  const std::map<Words, std::string> refusals = {
      {{input, input}, "would overwrite the input"},
      {{scratch.Path(""), input}, "would overwrite the input"},
      {{input, scratch.Path("out.xyz")}, "means no format"},
      {{input, scratch.Path("out.csv.gz")}, "cannot write .gz files"},
      {{input, scratch.Path("out.konect")}, "cannot write konect"},
      {{input, scratch.Path("out.gml"), "--spreadsheet"}, "goes with CSV and TSV only"},
      {{input, scratch.Path("out.graphml")}, "'b\\x01' has a character that XML cannot hold"}};
  for (const auto& [words, message] : refusals) {
    const Outcome run = Edgewise(Words{"convert"} + words);
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.err, HasSubstr(message));
  }
  EXPECT_THAT(scratch.Names(), ElementsAre("in.csv"));
  EXPECT_EQ(ReadFile(input), "a,b\x01\n");
}

TEST(Results, InGraphMlKeepDirectionIdsAndScores) {
  const Scratch scratch;
  const std::string path = scratch.Path("scores.graphml");
  const Words run = {"run", "edge-betweenness", "-", "--directed", "-o", path};
  ASSERT_EQ(Edgewise(run, {.input = "007,<&>\n<&>,7\n7,007\n7,x\n"}).status, 0);
  EXPECT_EQ(Edgewise({"convert", path, "-", "--weight-column", "edge_betweenness"}).out,
            "source,target,weight,type\n007,<&>,4,Directed\n<&>,7,5,Directed\n7,007,3,Directed\n7,"
            "x,3,Directed\n");
  EXPECT_TRUE(ReadGraph({path}).graph.info().directed);

  const Outcome refused = Edgewise(run, {.input = "a,b\x01\n"});
  EXPECT_THAT(refused.err, HasSubstr("XML cannot hold"));
  EXPECT_THAT(refused.err, Not(HasSubstr("computed")));
}

TEST(Reading, ThatOutgrowsTheMemoryIsAClearError) {
  const Scratch scratch;
  const std::string path = scratch.Write("wide.gr", "p sp 40000000 0\n");
  const cli::MemoryCap cap(/*bytes=*/std::uint64_t{64} << 20U);
  EXPECT_TRUE(FailsWith(ErrorCode::kResourceExhausted, "out of memory while reading " + path,
                        [&] { ReadGraph({path}); }));
}

}  // namespace
}  // namespace edgewise::test
