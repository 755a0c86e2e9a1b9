// What a change of workers costs a job, and when a job is given up.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/cluster/harness/testbed.h"
#include "tests/support/graphs.h"

namespace edgewise::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

// One worker, which has stopped in the middle of a job of 50 tasks.
class MidJob : public testing::Test {
 protected:
  void SetUp() override {
    cluster.AddWorker("a", "here", {}, Tripwire("compute begins", 10));
    job = cluster.Detach({"edge-betweenness", "-"}, graph);
    ASSERT_TRUE(cluster.worker("a").Stops());
  }

  // Returns how many tasks ran again.
  int Finish() {
    EXPECT_EQ(cluster.Run({"result", job}).out,
              Edgewise({"run", "edge-betweenness", "-"}, {graph}).out);
    return cluster.Job(job)["retried_tasks"];
  }

  const std::string graph = AsText(Grid(40));
  ProcessCluster cluster{{"--worker-timeout", "100", "--checkpoint-interval", "1h"}};
  std::string job;
};

TEST_F(MidJob, ANewWorkerJoinsInAndNothingRunsAgain) {
  cluster.AddWorker("b");
  cluster.worker("a").Signal(SIGCONT);
  EXPECT_EQ(Finish(), 0);
  const json shares = cluster.Job(job)["workers"];
  EXPECT_GT(shares[1]["tasks"], 0);
  EXPECT_EQ(shares[0]["tasks"].get<int>() + shares[1]["tasks"].get<int>(), 50);
}

TEST_F(MidJob, AWorkerThatIsAskedToLeaveHandsItsWorkBack) {
  cluster.AddWorker("b");
  cluster.worker("a").Signal(SIGTERM);
  cluster.worker("a").Signal(SIGCONT);
  EXPECT_EQ(cluster.worker("a").Wait().status, 0);
  EXPECT_EQ(Finish(), 0);
}

TEST_F(MidJob, WithNoWorkersItWaitsAndSaysSo) {
  cluster.worker("a").Signal(SIGKILL);
  Process waiting({"result", job}, cluster.With());
  EXPECT_TRUE(
      Eventually([&] { return Contains(waiting.ErrorsSoFar(), "waiting for workers: 0 of 1"); }));
  cluster.AddWorker("b");
  EXPECT_GE(Finish(), 10);
}

TEST_F(MidJob, OnlyTasksThatWereNotSavedRunAgain) {
  // Its joining has ten or more tasks saved. It is lost with its first two.
  cluster.AddWorker("b", "here", {}, Tripwire("compute begins", 1, SIGKILL));
  cluster.worker("a").Signal(SIGCONT);
  const int again = Finish();
  EXPECT_GE(again, 2);
  EXPECT_LE(again, 40);
}

TEST(Faults, ATaskThatKillsThreeWorkersFailsItsJobAndNotTheCluster) {
  ProcessCluster cluster({"--min-workers", "4"});
  for (const char* name : {"a", "b", "c"})
    cluster.AddWorker(name, "here", {}, Tripwire("prepare begins", 1, SIGKILL));
  cluster.AddWorker("d");
  const Outcome poison = cluster.Run({"run", "betweenness", "-"}, "a b\nb c\n");
  EXPECT_EQ(poison.status, 1);
  EXPECT_THAT(poison.err, HasSubstr("3 workers were lost while they ran one prepare task"));
  EXPECT_EQ(cluster.Run({"run", "betweenness", "-"}, "a b\nb c\n").out,
            "vertex,betweenness\na,0\nb,1\nc,0\n");
}

TEST(Faults, WorkersThatAreKilledAndStartedAgainInTurnGetNoJobBlamed) {
  ProcessCluster cluster;
  const std::string job = cluster.Detach({"betweenness", "-"}, "a b\nb c\n");
  for (int restart = 0; restart < 6; ++restart) {
    const std::string name = "w" + std::to_string(restart);
    cluster.AddWorker(name, "here", {}, Tripwire("compute begins", 1, SIGKILL));
    ASSERT_EQ(cluster.worker(name).Wait().status, 128 + SIGKILL);
  }
  cluster.AddWorker("last");
  EXPECT_EQ(cluster.Run({"result", job}).out, "vertex,betweenness\na,0\nb,1\nc,0\n");
}

TEST(Faults, AWorkerThatOnlyItsPeersCannotReachIsTheOneToGo) {
  if (!Network::WhyNot().empty()) GTEST_SKIP() << Network::WhyNot();
  Testbed bed(
      {.hosts = 4, .workers_per_host = 1, .links = 2, .worker_flags = {"--interface", "eth1"}},
      {"--worker-timeout", "1"});
  bed.Start(0);
  ASSERT_TRUE(bed.cluster().IsReadyWith(1));
  for (const int worker : {1, 2, 3}) bed.Start(worker);
  ASSERT_TRUE(bed.cluster().IsReadyWith(4));
  bed.network().Switch(bed.HostOf(0), 1, /*is_on=*/false);
  EXPECT_EQ(bed.cluster().Run({"run", "betweenness", "-"}, "a b\nb c\n").status, 0);
  EXPECT_THAT(bed.worker(0).Wait().err, HasSubstr("check --interface"));
  EXPECT_TRUE(bed.cluster().IsReadyWith(3));
}

TEST(Faults, ACoordinatorThatNeverComesBackIsGivenUpOn) {
  ProcessCluster cluster({"--min-workers", "2"},
                         {.environment = {"EDGEWISE_RECONNECT_TIMEOUT=0.2"}});
  cluster.AddWorker("w");
  Process waiting({"run", "betweenness", "-"}, cluster.With("a b\n"));
  ASSERT_TRUE(Eventually([&] { return Contains(waiting.ErrorsSoFar(), "waiting for"); }));
  cluster.coordinator().Signal(SIGKILL);
  for (Process* process : {&waiting, &cluster.worker("w")}) {
    const Outcome outcome = process->Wait();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err,
                HasSubstr("edgewise: no answer from the coordinator at " + cluster.address()));
  }
  EXPECT_THAT(cluster.Run({"status", "--reconnect-timeout", "1h"}).err,
              Not(HasSubstr("trying again")));
}

TEST(Faults, ACoordinatorWithoutStateTakesItsWorkersAlongWhenItStops) {
  ProcessCluster cluster({"--no-state"});
  cluster.AddWorker("w");
  cluster.coordinator().Signal(SIGTERM);
  for (Process* process : {&cluster.coordinator(), &cluster.worker("w")})
    EXPECT_EQ(process->Wait().status, 0) << process->ErrorsSoFar();
}

}  // namespace
}  // namespace edgewise::test
