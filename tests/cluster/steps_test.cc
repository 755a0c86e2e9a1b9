// Partitioned algorithms and jobs of several steps, on a cluster that is disturbed.
#include <gmock/gmock.h>

#include "tests/cluster/harness/process_cluster.h"
#include "tests/support/graphs.h"

namespace edgewise::test {
namespace {

using testing::HasSubstr;

// Each step but the first runs on a graph that an earlier one chose.
constexpr const char* kJob = R"(
outputs = ["ranks"]
steps.core = {action = "largest-component"}
steps.traffic = {action = "edge-betweenness", input = "core"}
steps.quiet = {action = "filter-edges", inputs = ["core", "traffic"], at-most = 200}
steps.ranks = {action = "pagerank", input = "quiet"}
)";

constexpr const char* kForEver = "1000000000000";

class Steps : public testing::Test {
 protected:
  void StartThree(const std::string& victim = "", const Words& environment = {}) {
    for (const std::string name : {"a", "b", "c"})
      cluster.AddWorker(name, "here", {}, name == victim ? environment : Words());
    ASSERT_TRUE(cluster.IsReadyWith(3));
  }
  void ExpectUndisturbed(const std::string& id) const {
    const Outcome result = cluster.Run({"result", id});
    ASSERT_EQ(result.status, 0) << result.err;
    EXPECT_EQ(result.out, Edgewise(Words{"run"} + job, {.input = graph}).out);
  }

  const Scratch scratch;
  const std::string graph = "source target\nx y\n" + AsText(Grid(10));
  const Words job = {"--job", scratch.Write("job.toml", kJob), "-"};
  ProcessCluster cluster{{"--state-dir", scratch.Path("state")}};
};

// The operation, which of its kind, and the worker.
class StepsWithADeath
    : public Steps,
      public testing::WithParamInterface<std::tuple<const char*, int, const char*>> {};

TEST_P(StepsWithADeath, GiveTheBytesOfAnUndisturbedRun) {
  const auto [operation, nth, victim] = GetParam();
  StartThree(victim, Tripwire(operation + std::string(" begins"), nth, SIGKILL));
  ExpectUndisturbed(cluster.Detach(job, graph));
  EXPECT_EQ(cluster.worker(victim).Wait().status, 128 + SIGKILL);
}

INSTANTIATE_TEST_SUITE_P(In, StepsWithADeath,
                         testing::Combine(testing::Values("select", "shard", "rounds", "collect"),
                                          testing::Values(1, 2), testing::Values("a", "c")),
                         [](const auto& test) {
                           return std::get<0>(test.param) +
                                  std::to_string(std::get<1>(test.param)) + std::get<2>(test.param);
                         });

TEST_F(Steps, ResumeAfterTheCoordinatorIsKilledAndKeepTheirTablesThroughTheNextRestart) {
  StartThree("a", Tripwire("deliver begins", 2));
  const std::string id = cluster.Detach(job, graph);
  ASSERT_TRUE(cluster.worker("a").Stops());
  cluster.worker("a").Signal(SIGKILL);
  cluster.RestartCoordinator();
  ExpectUndisturbed(id);
  cluster.RestartCoordinator();
  ExpectUndisturbed(id);
}

TEST_F(Steps, OfManyRoundsShowProgressLetOtherJobsPassAndCanBeCancelled) {
  StartThree();
  const std::string endless = cluster.Detach({"pagerank", "-", "--iterations", kForEver}, graph);
  ASSERT_TRUE(Eventually([&] { return cluster.client().GetJob(endless).progress > 0; }));
  ExpectUndisturbed(cluster.Detach(job, graph));
  EXPECT_EQ(cluster.client().CancelJob(endless).state, JobState::kCancelled);
  ExpectUndisturbed(cluster.Detach(job, graph));
}

TEST_F(Steps, ThatFailInTheirRoundsLeaveTheClusterFitForTheNextJob) {
  StartThree();
  const Outcome run = cluster.Run({"run", "sssp", "-", "--source", "a", "--weighted"},
                                  "a b 1e308\nb c 1e308\nc d 1\n");
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("scale the weights down"));
  ExpectUndisturbed(cluster.Detach(job, graph));
}

TEST_F(Steps, FromTheLibraryHaveSeveralOutputsOnSeveralGraphs) {
  StartThree();
  ASSERT_EQ(cluster.Run({"load", "-", "--name", "path"}, "a b\nb c\nc d\n").status, 0);
  ASSERT_EQ(cluster.Run({"load", "-", "--name", "pairs", "--no-header"}, "a b\nc d\n").status, 0);
  const Client client = cluster.client();
  const std::string id = client.SubmitJob(
      {.steps = {{"path", StoredGraph{"path"}},
                 {"tail", InducedSubgraph{{{"b", "c", "d"}}}, {"path"}},
                 {"depth", RunAlgorithm{"bfs", {{"source", VertexList{{"b"}}}}}, {"tail"}},
                 {"deepest", TopRows{1}, {"depth"}},
                 {"pairs", StoredGraph{"pairs"}},
                 {"parts", RunAlgorithm{"components"}, {"pairs"}}},
       .outputs = {"deepest", "parts"}});
  EXPECT_THAT(client.GetResult(id, {"deepest"}).columns[0].text(), testing::ElementsAre("d"));
  EXPECT_EQ(cluster.Run({"result", id, "--table", "parts"}).out,
            "vertex,component\na,0\nb,0\nc,1\nd,1\n");
  EXPECT_THAT(cluster.Run({"result", id}).err, HasSubstr("has the outputs deepest, parts"));
}

}  // namespace
}  // namespace edgewise::test
