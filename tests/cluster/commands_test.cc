// The commands that need a cluster, on one of real processes.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <csignal>
#include <nlohmann/json.hpp>

#include "tests/cluster/harness/process_cluster.h"
#include "tests/support/graphs.h"

namespace edgewise::test {
namespace {

using nlohmann::json;
using testing::ContainsRegex;
using testing::HasSubstr;

constexpr const char* kRoads = "a b 2\nb c 2\na c 5\n";

TEST(Cluster, HasTheSameRanksAndBytesWhicheverHostJoinsFirst) {
  const std::string graph = AsText(Grid(12));
  const std::string expected = Edgewise({"run", "edge-betweenness", "-"}, {.input = graph}).out;
  ASSERT_THAT(expected, HasSubstr("v142,v143,"));
  Words hosts = {"node10", "node2", "node3"};
  do {
    ProcessCluster cluster;
    for (const std::string& host : hosts) cluster.AddWorker("on-" + host, host);
    ASSERT_TRUE(cluster.IsReadyWith(3));
    const json status = json::parse(cluster.Run({"status", "--json"}).out);
    EXPECT_EQ(status["state"], "ready");
    EXPECT_EQ(status["root"], "on-node2");
    for (int rank = 0; const std::string host : {"node2", "node3", "node10"}) {
      const Process& worker = cluster.worker("on-" + host);
      EXPECT_EQ(status["workers"][rank], json({{"rank", rank},
                                               {"name", "on-" + host},
                                               {"host", host},
                                               {"device", "cpu"},
                                               {"pci_address", nullptr},
                                               {"pid", worker.pid()},
                                               {"threads", 1}}));
      const std::string own_view =
          fmt::format("epoch={} rank={} of 3", status["epoch"].get<int>(), rank++);
      EXPECT_TRUE(Eventually([&] { return Contains(worker.ErrorsSoFar(), own_view); }));
    }
    EXPECT_EQ(cluster.Run({"run", "edge-betweenness", "-"}, graph).out, expected);
  } while (std::ranges::next_permutation(hosts).found);
}

TEST(Cluster, LoadsListsAndDropsGraphs) {
  ProcessCluster cluster;
  EXPECT_EQ(cluster.Run({"load", "-", "--name", "roads"}, "x y\n").status, 0);
  const Outcome again = cluster.Run({"load", "-", "--name", "roads", "--weighted"}, kRoads);
  EXPECT_EQ(again.status, 2);
  EXPECT_THAT(again.err, HasSubstr("--replace"));
  EXPECT_EQ(cluster.Run({"load", "-", "--name", "roads", "--weighted", "--replace"}, kRoads).status,
            0);
  EXPECT_EQ(cluster.Run({"load", "-", "--name", "roads", "--replace"}, "broken\n").status, 2);
  EXPECT_EQ(
      json::parse(cluster.Run({"graphs", "--json"}).out),
      json::parse(
          R"([{"name": "roads", "vertices": 3, "edges": 3, "directed": false, "weighted": true}])"));
  EXPECT_THAT(cluster.Run({"graphs"}).out, ContainsRegex("roads +3 +3 +no +exact"));

  cluster.AddWorker("w");
  EXPECT_EQ(cluster.Run({"run", "betweenness", "--graph", "roads"}).out,
            "vertex,betweenness\na,0\nb,1\nc,0\n");
  EXPECT_EQ(cluster.Run({"run", "betweenness", "--graph", "roads", "--weighted"}).status, 0);
  EXPECT_THAT(cluster.Run({"run", "betweenness", "--graph", "roads", "--directed"}).err,
              HasSubstr("cannot change the stored graph"));
  EXPECT_EQ(cluster.Run({"drop", "roads"}).status, 0);
  EXPECT_EQ(cluster.Run({"drop", "roads"}).status, 2);
  EXPECT_EQ(cluster.Run({"run", "betweenness", "--graph", "roads"}).status, 2);
}

TEST(Cluster, StoresAWeightThatRoundingLosesAndRefusesItLaterByItsLine) {
  ProcessCluster cluster;
  cluster.AddWorker("w");
  const std::string rows = "a b 0.3333333333333333\n\nb c 1e-30\nc a 5\n";
  EXPECT_EQ(cluster.Run({"load", "-", "--name", "g", "--weighted"}, rows).status, 0);
  const Outcome run = cluster.Run({"run", "edge-betweenness", "--graph", "g"});
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("standard input: line 3: the edge from 'b' to 'c' is so light"));
}

TEST(Cluster, KeepsADetachedJobUntilEnoughWorkersCome) {
  ProcessCluster cluster({"--min-workers", "2"});
  cluster.AddWorker("w10");
  const std::string job = cluster.Detach({"betweenness", "-", "--weighted"}, kRoads);
  EXPECT_EQ(json::parse(cluster.Run({"jobs", job, "--json"}).out)["state"], "queued");
  EXPECT_EQ(cluster.Run({"graphs", "--json"}).out, "[]\n");
  Process waiting({"result", job, "--top", "1"}, cluster.With());
  EXPECT_TRUE(Eventually(
      [&] { return Contains(waiting.ErrorsSoFar(), "waiting for workers: 1 of 2 have joined"); }));

  cluster.AddWorker("w2");
  EXPECT_EQ(waiting.Wait().out, "vertex,betweenness\nb,1\n");
  EXPECT_EQ(json::parse(cluster.Run({"jobs", "--json"}).out).at(0)["root"], "w2");
  EXPECT_THAT(cluster.Run({"jobs", job}).out,
              ContainsRegex(job + " +done +100% +betweenness of an unnamed graph"));
  EXPECT_THAT(cluster.Run({"cancel", job}).err, HasSubstr("stays done"));
  EXPECT_THAT(cluster.coordinator().ErrorsSoFar(), HasSubstr("job=" + job + " epoch=1 done"));
  EXPECT_EQ(cluster.Run({"result", "0" + job}).status, 2);
}

TEST(Cluster, CancelsOnCtrlCInRunButNotInResult) {
  ProcessCluster cluster;
  cluster.AddWorker("w");
  Process run({"run", "betweenness", "-"}, cluster.With(AsText(Grid(400))));
  ASSERT_TRUE(Eventually([&] { return !cluster.client().ListJobs().empty(); }));
  const std::string job = cluster.client().ListJobs().front().id;

  Process onlooker({"result", job}, cluster.With());
  ASSERT_TRUE(cluster.IsComputing(job));
  onlooker.Signal(SIGINT);
  EXPECT_EQ(onlooker.Wait().status, 130);
  EXPECT_EQ(cluster.client().GetJob(job).state, JobState::kRunning);

  run.Signal(SIGINT);
  EXPECT_EQ(run.Wait().status, 130);
  EXPECT_EQ(cluster.client().GetJob(job).state, JobState::kCancelled);
  EXPECT_EQ(cluster.Run({"result", job}).status, 1);
  EXPECT_EQ(cluster.Run({"run", "betweenness", "-"}, kRoads).status, 0);
}

TEST(Cluster, IsFoundByAFlagBeforeAVariableAndByAnAddressBeforeAFile) {
  const ProcessCluster cluster;
  const Launch dead{
      .environment = {"EDGEWISE_COORDINATOR=127.0.0.1:1", "EDGEWISE_ADDRESS_FILE=/no/such"}};
  EXPECT_THAT(Edgewise({"status"}, dead).err, HasSubstr("127.0.0.1:1"));
  EXPECT_EQ(Edgewise({"status", "--coordinator", cluster.address()}, dead).status, 0);
  const Scratch scratch;
  EXPECT_EQ(
      Edgewise({"status", "--address-file", scratch.Write("a", cluster.address() + "\r\n")}, dead)
          .status,
      0);
  EXPECT_EQ(
      Edgewise({"status"}, {.environment = {"EDGEWISE_COORDINATOR=" + cluster.address()}}).status,
      0);
}

TEST(Cluster, RefusesASecondWorkerOfOneName) {
  ProcessCluster cluster;
  cluster.AddWorker("w");
  const Outcome twin = cluster.Run({"worker", "--name", "w"});
  EXPECT_EQ(twin.status, 2);
  EXPECT_THAT(twin.err, HasSubstr("'w' is already live"));
  EXPECT_TRUE(cluster.IsReadyWith(1));
}

}  // namespace
}  // namespace edgewise::test
