// Demand, closures and kept columns on real processes.
#include <gmock/gmock.h>

#include <fmt/format.h>
#include <csignal>
#include <random>

#include "tests/cluster/harness/process_cluster.h"
#include "tests/support/graphs.h"

namespace edgewise::test {
namespace {

using testing::HasSubstr;

constexpr const char* kTaskBegins = "compute begins";

class Town : public testing::Test {
 protected:
  // Between the ends of its streets, since a vertex without any is not in the file.
  std::string Trips(int count) {
    std::string text;
    for (int i = 0; i < count; ++i) {
      const auto any = [&] { return town.edges[random() % town.edges.size()].source; };
      const VertexId origin = any();
      text += fmt::format("v{} v{} {}.25\n", origin, any(), i % 7);
    }
    return scratch.Write("trips", text);
  }

  Scratch scratch;
  std::mt19937 random{3};  // NOLINT(bugprone-random-generator-seed)
  graph::EdgeList town = RandomTown(random, 30, true, Lengths::kZeros);
  Words file = {scratch.Write("town", AsText(town)), "--directed", "--weighted", "--multigraph"};
};

TEST_F(Town, EveryQuestionGoesOnAfterAStopToTheSameBytesOnOtherWorkers) {
  const graph::Edge street = town.edges[50];
  const Words demand = {
      "--radius",
      "5,20",
      "--decay",
      "0.05",
      "--without",
      scratch.Write("closed", fmt::format("v{} v{}\n", street.source, street.target)),
      "--no-through",
      scratch.Write("zones", fmt::format("v{}\n", town.edges[99].source))};
  for (const auto& [question, kept] : std::vector<std::pair<Words, Words>>{
           {{"edge-betweenness", "--trips", Trips(5000)}, {"--keep-columns", "all"}},
           {{"betweenness", "--samples", "500"}, {}},
           {{"edge-vitality"}, {}},
           {{"harmonic"}, {}},
           {{"reach"}, {}}}) {
    SCOPED_TRACE(question[0]);
    const Words run = question + file + demand + kept;
    Process alone(Words{"run", "--threads", "1", "--log-level", "debug"} + run);
    const Outcome whole = alone.Wait();
    ASSERT_EQ(whole.status, 0) << whole.err;
    // Below, the first of the other workers may be done before the rest have joined.
    EXPECT_TRUE(Edgewise(Words{"run", "--threads", "1", "--workers", "3"} + run).out == whole.out);

    ProcessCluster cluster({"--worker-timeout", "100"});
    cluster.AddWorker("a", "here", {}, Tripwire(kTaskBegins, 12));
    const std::string job = cluster.Detach(run);
    cluster.StopCoordinatorBehind("a");
    cluster.worker("a").Signal(SIGKILL);
    cluster.RestartCoordinator();
    const Words others = {"b", "c", "d"};
    for (const std::string& name : others) cluster.AddWorker(name);
    EXPECT_TRUE(cluster.Run(Words{"result", job} + kept).out == whole.out);

    std::size_t tasks = 0;
    for (const std::string& name : others) tasks += TimesLogged(cluster.worker(name), kTaskBegins);
    EXPECT_GT(tasks, 0);
    EXPECT_LE(tasks, TimesLogged(alone, kTaskBegins) - 10);
  }
}

TEST_F(Town, AMillionTripsReachAClusterAndOutlastItsRestart) {
  const Words question = Words{"edge-betweenness", "--trips", Trips(1'000'000)} + file;
  const Outcome alone = Edgewise(Words{"run", "--report", scratch.Path("report")} + question);
  const double unrouted = nlohmann::json::parse(ReadFile(scratch.Path("report")))["unrouted_trips"];
  EXPECT_GT(unrouted, 0);

  ProcessCluster cluster;
  const std::string job = cluster.Detach(question);
  cluster.RestartCoordinator();
  for (const char* const name : {"a", "b"}) cluster.AddWorker(name);
  EXPECT_TRUE(cluster.Run({"result", job}).out == alone.out);
  cluster.RestartCoordinator();
  EXPECT_EQ(cluster.Job(job)["unrouted_trips"], unrouted);
}

TEST(StoredColumns, StayWithTheirGraphThroughARestartAndInAKeptSubgraph) {
  // More than one message of them.
  std::string rows = "u,v,note,line\n";
  for (int v = 0; v < 3000; ++v)
    rows += fmt::format("{0},{1},{2}{0},\"LINESTRING ({0} 0, {1} 0)\"\n", v, v + 1,
                        std::string(1000, 'n'));
  const std::string apart = rows + "-1,-2,apart,\n";
  ProcessCluster cluster;
  ASSERT_EQ(cluster.Run({"load", "-", "--name", "all"}, apart).status, 0);
  ASSERT_EQ(cluster.Run({"load", "-", "--name", "few", "--keep-columns", "v"}, apart).status, 0);
  ASSERT_EQ(cluster.Run({"load", "-", "--name", "none", "--keep-columns", "none"}, apart).status,
            0);
  cluster.RestartCoordinator();
  cluster.AddWorker("w");

  const Words run = {"run", "edge-betweenness", "--keep-columns", "all"};
  EXPECT_TRUE(cluster.Run(run + Words{"--graph", "all"}).out ==
              Edgewise(run + Words{"-"}, {apart}).out);
  EXPECT_THAT(cluster.Run(run + Words{"--graph", "few"}).out,
              testing::StartsWith("v,edge_betweenness\n1,3000\n"));
  EXPECT_THAT(cluster.Run(run + Words{"--graph", "none"}).err, HasSubstr("has kept no columns"));

  const Client client = cluster.client();
  const Job largest{
      .steps = {{"all", StoredGraph{"all"}, {}}, {"part", LargestComponent(), {"all"}}},
      .graphs = {"part"}};
  EXPECT_TRUE(client.KeepGraph(client.SubmitJob(largest), "part", {"part"}).places_edges);
  EXPECT_TRUE(cluster.Run(run + Words{"--graph", "part"}).out ==
              Edgewise(run + Words{"-"}, {rows}).out);
}

}  // namespace
}  // namespace edgewise::test
