// The other algorithms, jobs of several steps and generated graphs, as a user sees them.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <set>

#include "tests/support/cases.h"

namespace edgewise::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

// A pair, and a triangle with a tail.
constexpr const char* kGraph = "x y 1\na b 0.1\nb c 0.2\nc a 5\nc d 0\n";

class Steps : public testing::Test {
 protected:
  static std::string Out(const Words& words, const std::string& input = kGraph) {
    const Outcome run = Edgewise(Words{"run"} + words + Words{"-"}, {.input = input});
    EXPECT_EQ(run.status, 0) << run.err;
    return run.out;
  }
  static std::string Refusal(const Words& words) {
    const Outcome run = Edgewise(Words{"run"} + words + Words{"-"}, {.input = kGraph});
    EXPECT_EQ(run.status, 2) << run.err;
    EXPECT_THAT(run.out, IsEmpty());
    return run.err;
  }
  Words Job(const std::string& toml) const { return {"--job", scratch.Write("job.toml", toml)}; }

  const Scratch scratch;
};

TEST_F(Steps, WriteWhatIsOutOfReachAsNothingOrInfinity) {
  EXPECT_EQ(Out({"bfs", "--source", "a"}), "vertex,depth\nx,\ny,\na,0\nb,1\nc,1\nd,2\n");
  EXPECT_EQ(Out({"bfs", "--source", "a", "--top", "2"}), "vertex,depth\nd,2\nb,1\n");
  EXPECT_EQ(Out({"sssp", "--source", "a", "--weighted"}),
            "vertex,distance\nx,inf\ny,inf\na,0\nb,0.1\nc,0.3\nd,0.3\n");
  for (const std::string algorithm : {"bfs", "sssp"}) {
    Out({algorithm, "--source", "a", "-o", scratch.Path("out.jsonl")});
    const std::string lines = ReadFile(scratch.Path("out.jsonl"));
    EXPECT_TRUE(nlohmann::json::accept(lines.substr(0, lines.find('\n')))) << lines;
  }
}

TEST_F(Steps, BreakTiesOfLabelsByNumberOnlyIfAllIdsAreIntegers) {
  const Words once = {"label-propagation", "--iterations", "1"};
  EXPECT_EQ(Out(once, "5 10\n5 9\n"), "vertex,community\n5,9\n10,5\n9,5\n");
  EXPECT_EQ(Out(once, "e 10\ne 9\n"), "vertex,community\ne,10\n10,e\n9,e\n");
}

TEST_F(Steps, OnTheLargestComponentGiveTheBytesOfThatAlone) {
  const std::string alone = "a b 0.1\nb c 0.2\nc a 5\nc d 1\n";
  for (const Words& job :
       {Words{"edge-betweenness", "--normalized", "--weighted"}, Words{"closeness", "--weighted"},
        Words{"pagerank", "--weighted"}, Words{"sssp", "--source", "d", "--weighted"},
        Words{"label-propagation"}}) {
    EXPECT_EQ(Out(job + Words{"--largest-component", "--workers", "2"}, "x y 0\n" + alone),
              Out(job, alone));
  }
}

TEST_F(Steps, ThatTakeNoWeightsRefuseThem) {
  for (const Words& job : {Words{"triangles"}, Words{"components"}, Words{"label-propagation"},
                           Words{"bfs", "--source", "a"}})
    EXPECT_THAT(Refusal(job + Words{"--weighted"}), HasSubstr(job[0] + " takes no weights"));
  EXPECT_THAT(Refusal({"triangles", "--weight-column", "3"}),
              HasSubstr("--weight-column has no effect"));
}

TEST_F(Steps, ThatTakeWeightsAsStrengthsAskWhatRepeatsMean) {
  const Words pagerank = {"pagerank", "--weighted"};
  const std::string payments = "a b 1\na c 2\na b 3\n";
  const Outcome run = Edgewise(Words{"run", "pagerank", "-", "--weighted"}, {.input = payments});
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err,
              AllOf(HasSubstr("line 3: the edge from 'a' to 'b'"), HasSubstr("--repeats sum")));
  EXPECT_EQ(Out(pagerank + Words{"--repeats", "sum"}, payments), Out(pagerank, "a b 4\na c 2\n"));
  EXPECT_EQ(Out(pagerank + Words{"--repeats", "max"}, payments), Out(pagerank, "a b 3\na c 2\n"));
  EXPECT_EQ(Out(pagerank, "a b 1\na c 2\nb a 1\n"), Out(pagerank, "a b 1\na c 2\n"));
}

TEST_F(Steps, TakeATieToleranceOnlyForRoundedWeights) {
  const Words job = {"edge-betweenness", "--weighted", "--tie-tolerance", "0.1"};
  EXPECT_THAT(ScoresIn(Out(job, "a b 0.3333333333333333\nb c 0.7\na c 1\n")),
              ElementsAre(1.5, 1.5, 0.5));
  const Outcome run = Edgewise(Words{"run"} + job + Words{"-"}, {.input = "a b 0.3\nb c 0.7\n"});
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("these are exact decimals"));
}

TEST_F(Steps, TakeSourcesWithOrWithoutAHeader) {
  const auto from = [&](const std::string& list) {
    return Out({"betweenness", "--sources", scratch.Write("s", list)}, "depot 1\n1 2\n2 3\n");
  };
  for (const char* list : {"id\n1\n2\n", "station\n1\n2\n", "vertex,betweenness\n1,2\n2,2\n"})
    EXPECT_EQ(from(list), from("1\n2\n")) << list;
  EXPECT_EQ(from("depot\n1\n"), from("1\ndepot\n"));
}

TEST_F(Steps, RefuseOptionsThatCannotWork) {
  EXPECT_THAT(Refusal({"bfs"}), HasSubstr("bfs needs --source"));
  EXPECT_THAT(Refusal({"bfs", "--source", "q"}), HasSubstr("the graph has no vertex 'q'"));
  EXPECT_THAT(Refusal({"bfs", "--source", "x", "--largest-component"}),
              HasSubstr("'x' is not in the subgraph"));
  EXPECT_THAT(Edgewise({"run", "betweenness", "-", "--weighted", "--largest-component"},
                       {"x y 1\na b 0.3333333333333333\nc a 5\nb c 1e-30\n"})
                  .err,
              HasSubstr("line 4: the edge from 'b' to 'c' is so light"));
  EXPECT_THAT(Refusal({"pagerank", "--damping", "1"}), HasSubstr("give --iterations"));
  EXPECT_THAT(Refusal({"label-propagation", "--top", "1"}), HasSubstr("gives ids, not scores"));
}

TEST_F(Steps, OfTheExampleWriteTwoTablesAndComputeWhatTheyShareOnce) {
  const Words job = {"--job", SourceFolder() / "examples/weak_spots.toml", "--weighted"};
  const std::string roads = ReadFile(SourceFolder() / "examples/harbour.csv");
  Out(job + Words{"-o", scratch.Path("{}.csv"), "--workers", "3"}, roads);
  EXPECT_THAT(scratch.Names(), ElementsAre("busiest.csv", "districts.csv"));
  EXPECT_EQ(ReadFile(scratch.Path("busiest.csv")),
            Out({"edge-betweenness", "--weighted", "--top", "2"}, roads));
  EXPECT_THAT(ReadFile(scratch.Path("districts.csv")),
              AllOf(HasSubstr("\nNorth Bridge,1\n"), HasSubstr("\nAirport,0\n")));
  EXPECT_EQ(Out(job + Words{"--table", "districts"}, roads),
            ReadFile(scratch.Path("districts.csv")));

  const std::string plan = Out(job + Words{"--explain"}, roads);
  ASSERT_THAT(plan, HasSubstr("prepare edge-betweenness"));
  EXPECT_EQ(plan.find("prepare"), plan.rfind("prepare"));
  EXPECT_THAT(Refusal(job), HasSubstr("choose one with --table"));
}

TEST_F(Steps, ChooseVerticesByListByFileAndByScore) {
  const std::string last = "\nsteps.last = {action = 'components', input = 'part'}";
  const auto part = [&](const std::string& keys, const std::string& more = "") {
    return Out(Job("steps.part = {action = 'induced-subgraph', " + keys + "}" + more + last));
  };
  scratch.Write("ids.txt", "d\nb\na\n");
  EXPECT_EQ(part("vertices = 'ids.txt'"), "vertex,component\na,0\nb,0\nd,1\n");
  EXPECT_EQ(part("vertices = ['x', 'y', 'c'], invert = true"), part("vertices = 'ids.txt'"));
  const std::string depth = "\nsteps.depth = {action = 'bfs', source = 'd'}";
  EXPECT_EQ(part("inputs = ['graph', 'depth'], at-least = 2", depth),
            "vertex,component\na,0\nb,0\n");
}

TEST_F(Steps, OnAnEmptySubgraphGiveEmptyTables) {
  std::string toml = R"(
steps.depth = {action = 'bfs', source = 'd'}
steps.none = {action = 'induced-subgraph', inputs = ['graph', 'depth'], at-least = 9}
steps.largest = {action = 'largest-component', input = 'none'})";
  const Words algorithms = {"edge-betweenness", "betweenness", "closeness",  "harmonic",
                            "pagerank",         "components",  "clustering", "label-propagation"};
  for (const std::string& name : algorithms)
    toml += fmt::format("\nsteps.{0} = {{action = '{0}', input = 'largest'}}", name);
  Out(Job(toml) + Words{"--workers", "2", "-o", scratch.Path("{}.csv")});
  for (const std::string& name : algorithms)
    EXPECT_EQ(ParseCsv(ReadFile(scratch.Path(name + ".csv"))).size(), 1) << name;
}

TEST_F(Steps, InAFaultyFileAreRefusedBeforeTheGraphIsRead) {
  std::string deep = "a";
  while (deep.size() < 32'000) deep += ".a";
  const std::vector<std::pair<std::string, std::string>> faults = {
      {"", "has no steps"},
      {"[steps.a\n", "line 1: this is not TOML"},
      {deep + " = 1", "line 1: a is unknown"},
      {"[steps.a]\n", "line 1: steps.a has no action"},
      {"[steps.a]\naction = 'induced-subgraph'", "line 1: steps.a needs vertices"},
      {"[steps.a]\naction = 'rank'", "line 2: steps.a.action is 'rank'"},
      {"[steps.a]\naction = 'pagerank'\ndamp = 1", "line 3: steps.a.damp is unknown"},
      {"[steps.a]\naction = 'pagerank'\ndamping = '1'", "line 3: steps.a.damping must be a number"},
      {"[steps.a]\naction = 'pagerank'\ndamping = 2", "damping must be from 0 to 1"},
      {"steps.a = {action = 'top', count = 1}", "takes a table, but 'graph' makes a graph"},
      {"steps.a = {action = 'largest-component'}", "outputs are tables"},
      {"steps.a = {action = 'filter-edges', inputs = ['graph', 'b']}", "no step 'b'"},
      {"steps.a = {action = 'filter-edges', inputs = ['graph', 'b']}\n"
       "steps.b = {action = 'edge-betweenness', input = 'a'}",
       "cycle: a needs b needs a"}};
  for (const auto& [toml, message] : faults) {
    EXPECT_THAT(Refusal(Job(toml)),
                AllOf(StartsWith("edgewise: " + scratch.Path("job.toml")), HasSubstr(message)));
  }
}

TEST(Generate, WritesAGridRowByRow) {
  EXPECT_EQ(Edgewise({"generate", "grid", "--rows", "2", "--columns", "3"}).out,
            "source,target\n0,1\n0,3\n1,2\n1,4\n2,5\n3,4\n4,5\n");
  EXPECT_EQ(Edgewise({"generate", "grid", "--rows", "1"}).status, 2);
  EXPECT_EQ(Edgewise({"generate", "grid", "--rows", "2", "--scale", "2"}).status, 2);
  EXPECT_EQ(Edgewise({"generate", "ring"}).status, 2);
}

TEST(Generate, DrawsRmatByItsSeedWithTheChancesOfItsQuadrants) {
  const Words rmat = {"generate", "rmat", "--scale", "11", "--seed", "7"};
  const std::string csv = Edgewise(rmat).out;
  EXPECT_THAT(csv, StartsWith("source,target\n1180,512\n640,11\n294,1030\n"));
  EXPECT_NE(Edgewise({"generate", "rmat", "--scale", "11"}).out, csv);

  Rows rows = ParseCsv(Edgewise(rmat + Words{"--max-weight", "3"}).out);
  const std::vector<double> weights = TakeScores(rows);
  EXPECT_THAT(std::set(weights.begin(), weights.end()), ElementsAre(1, 2, 3));
  rows.front().pop_back();
  ASSERT_TRUE(rows == ParseCsv(csv));
  ASSERT_EQ(weights.size(), 16 << 11);

  for (int bit = 0; bit < 11; ++bit) {
    std::array<double, 4> shares{};
    for (const Words& row : std::span(rows).subspan(1))
      shares.at(2 * (std::stoi(row[0]) >> bit & 1) + (std::stoi(row[1]) >> bit & 1)) +=
          1.0 / (16 << 11);
    EXPECT_THAT(shares, testing::Pointwise(testing::DoubleNear(0.01), {0.57, 0.19, 0.19, 0.05}));
  }
}

}  // namespace
}  // namespace edgewise::test
