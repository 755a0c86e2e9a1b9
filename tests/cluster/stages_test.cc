// Stages, tables and kept graphs as users meet them, on the program of tests/extended/.
#include <gmock/gmock.h>

#include "tests/cluster/harness/process_cluster.h"
#include "tests/support/graphs.h"

namespace edgewise::test {
namespace {

// Two triangles, and a bridge between c and d.
constexpr const char* kBarbell = "a b\nb c\nc a\nc d\nd e\ne f\nf d\n";

Launch Extended(const std::string& input = "") {
  return {.input = input, .program = ProgramPath() + "-extended"};
}

TEST(Stages, GiveSeveralTablesOfWhichTheUserTakesAnyOrAll) {
  const Words run = {"run", "cut-busiest", "-", "--cuts", "2"};
  const std::string components = "vertex,component\na,0\nb,0\nc,0\nd,1\ne,1\nf,1\n";
  const std::string cuts = "source,target,edge_betweenness\nc,d,9\na,b,1\n";
  EXPECT_EQ(Edgewise(run, Extended(kBarbell)).out, components);
  EXPECT_EQ(Edgewise(run + Words{"--table", "cuts", "--workers", "3"}, Extended(kBarbell)).out,
            cuts);

  const Scratch scratch;
  ASSERT_EQ(Edgewise(run + Words{"-o", scratch.Path("{}.csv")}, Extended(kBarbell)).status, 0);
  EXPECT_EQ(ReadFile(scratch.Path("cut-busiest.csv")), components);
  EXPECT_EQ(ReadFile(scratch.Path("cuts.csv")), cuts);
}

TEST(Stages, MayBeStagedThemselvesAndHaveColumnsThatFollowFromOptions) {
  const Words run = {"run", "nested", "-", "--powers", "1, 2"};
  EXPECT_EQ(Edgewise(run, Extended(kBarbell)).out,
            "vertex,parity,power_1,power_2\na,odd,-1,1\nb,odd,-1,1\nc,even,-2,4\nd,even,-2,4\n"
            "e,even,-2,4\nf,even,-2,4\n");
  EXPECT_THAT(Edgewise(run + Words{"--top", "1"}, Extended(kBarbell)).out,
              testing::EndsWith("\na,odd,-1,1\n"));
  EXPECT_THAT(Edgewise(run + Words{"--top", "1", "--by", "power_2"}, Extended(kBarbell)).out,
              testing::EndsWith("\nc,even,-2,4\n"));
  const Outcome unknown = Edgewise(run + Words{"--top", "1", "--by", "parity"}, Extended(kBarbell));
  EXPECT_EQ(unknown.status, 2);
  EXPECT_THAT(unknown.err, testing::HasSubstr("the table has power_1, power_2"));
  EXPECT_EQ(Edgewise({"run", "nested/degrees", "-"}, Extended(kBarbell)).status, 2);
}

TEST(Stages, HaveTablesThatChooseSubgraphsInAJob) {
  const Scratch scratch;
  const std::string job = scratch.Write("job.toml", R"(
    steps.run = {action = "cut-busiest", cuts = 3}
    steps.cuts = {action = "table", input = "run", name = "cuts"}
    steps.cut = {action = "filter-edges", inputs = ["graph", "cuts"], at-least = 2, by = "edge_betweenness"}
    steps.scores = {action = "edge-betweenness", input = "cut"})");
  const Outcome run = Edgewise({"run", "--job", job, "-"}, Extended(kBarbell));
  EXPECT_EQ(run.out, "source,target,edge_betweenness\nb,c,2\nc,d,2\n");
  EXPECT_THAT(run.err, testing::HasSubstr("cut has 6 vertices and 2 edges"));
}

class Lasting : public testing::Test {
 protected:
  // Holds the worker as it logs this for the `nth` time, and restarts the coordinator in good
  // order. Returns the worker that has then finished the job, to the same bytes as without all
  // that.
  const Process& Interrupt(const Words& run, const std::string& text, int nth) {
    cluster.AddWorker("a", "here", {}, Tripwire(text, nth));
    const std::string job = cluster.Detach(run, input);
    cluster.StopCoordinatorBehind("a");
    cluster.worker("a").Signal(SIGKILL);

    cluster.RestartCoordinator();
    cluster.AddWorker("b");
    const Outcome whole = Edgewise(Words{"run"} + run, Extended(input));
    EXPECT_EQ(whole.status, 0);
    EXPECT_TRUE(cluster.Run({"result", job, "--table", run.front()}).out == whole.out);
    return cluster.worker("b");
  }

  std::string input = AsText(Grid(12));
  Scratch scratch;
  ProcessCluster cluster{{"--state-dir", scratch.Path("state"), "--worker-timeout", "100"},
                         Extended()};
};

TEST_F(Lasting, AStagedAlgorithmGoesOnFromItsStage) {
  const Process& worker = Interrupt({"cut-busiest", "-", "--cuts", "10"}, "finish begins", 7);
  EXPECT_EQ(TimesLogged(worker, "finish begins"), 3);
}

// A stretch has at least one round, and lasts a tenth of a second. These take far more than one.
TEST_F(Lasting, APartitionedAlgorithmGoesOnFromItsSnapshot) {
  input = AsText(Grid(100));
  Interrupt({"pagerank", "-", "--iterations", "10000", "--damping", "1"}, "rounds begins", 1);
  EXPECT_TRUE(cluster.Logs("from a snapshot"));
}

TEST_F(Lasting, AKeptGraphIsStillAPartOfItsRoot) {
  cluster.AddWorker("a");
  ASSERT_EQ(cluster.Run({"load", "-", "--name", "all"}, kBarbell).status, 0);
  const Step all{"all", StoredGraph{"all"}};
  const std::string job = cluster.client().SubmitJob(
      {.steps = {all, {"some", InducedSubgraph{{{"a"}}, {.invert = true}}, {"all"}}},
       .graphs = {"some"}});
  ASSERT_EQ(cluster.Run({"drop", "all"}).status, 0);
  cluster.RestartCoordinator();
  EXPECT_EQ(cluster.client().KeepGraph(job, "some", {"kept"}).edges, 5);
  const std::string again = cluster.client().SubmitJob(
      {.steps = {{"kept", StoredGraph{"kept"}},
                 {"less", InducedSubgraph{{{"b"}}, {.invert = true}}, {"kept"}}},
       .graphs = {"less"}});
  EXPECT_EQ(cluster.client().KeepGraph(again, "less", {"less"}).edges, 4);
  cluster.RestartCoordinator();

  const Client client = cluster.client();
  const RecordBatch rows = client.GetBatch(client.SubmitJob(
      {{{"kept", StoredGraph{"kept"}},
        {"less", StoredGraph{"less"}},
        {"scores", RunAlgorithm{"edge-betweenness"}, {"kept"}},
        {"top", TopRows{1}, {"scores"}},
        {"busiest", FilterEdges(), {"less", "top"}},
        {"depths", RunAlgorithm{"bfs", {{"source", VertexList{{"c"}}}}}, {"busiest"}}},
       {"depths"}}));
  EXPECT_EQ(rows.columns[0].strings().bytes, "cdef");
  EXPECT_THAT(rows.columns[1].integers(), testing::ElementsAre(0, 1, 0, 0));
  EXPECT_THAT(rows.columns[1].validity, testing::ElementsAre(0b0011));
}

TEST_F(Lasting, ASecondJobWithOtherSourcesPreparesNothing) {
  cluster.AddWorker("a");
  ASSERT_EQ(cluster.Run({"load", "-", "--name", "grid"}, input).status, 0);
  for (const char* seed : {"1", "2"}) {
    for (const char* algorithm : {"edge-betweenness", "betweenness"}) {
      const Words sample = {algorithm, "--samples", "9", "--seed", seed};
      EXPECT_EQ(cluster.Run(Words{"run", "--graph", "grid"} + sample).out,
                Edgewise(Words{"run"} + sample + Words{"-"}, {input}).out);
    }
  }
  EXPECT_EQ(TimesLogged(cluster.worker("a"), "broadcast begins"), 1);
  EXPECT_EQ(TimesLogged(cluster.worker("a"), "ask begins"), 4);
}

}  // namespace
}  // namespace edgewise::test
