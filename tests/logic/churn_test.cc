// The real coordinator, workers and collectives as threads, which ThreadSanitizer can follow.
#include <gtest/gtest.h>

#include <future>
#include <list>

#include "common/version.h"
#include "tests/logic/thread_worker.h"
#include "tests/support/graphs.h"
#include "tests/support/process.h"
#include "tests/support/scores.h"

namespace edgewise::test {
namespace {

using namespace std::chrono_literals;

TEST(Churn, OfWorkersChangesNoBitOfTheJobsOfSeveralUsers) {
  coordinator::Coordinator coordinator({.worker_timeout = 10min, .checkpoint_interval = 2ms},
                                       MakeLogger("test", "off"));
  const comms::LocalFabric fabric;
  std::list<ThreadWorker> workers;
  const auto join = [&] {
    workers.emplace_back(coordinator, fabric, protocol::Hello{Version(), "here", "cpu", "", 0, 2});
  };
  const auto use = [&](VertexId side) {
    const std::string graph = coordinator.PutGraph({Frozen(Grid(side))}, {}).name;
    coordinator.Cancel(coordinator.Submit(AlgorithmJob("betweenness", graph)).id);
    const std::string job = coordinator.Submit(AlgorithmJob("edge-betweenness", graph)).id;
    coordinator.DropGraph(graph);
    ASSERT_EQ(coordinator.AwaitJob(job, 5min).state, JobState::kDone);
    EXPECT_TRUE(ScoresOf(coordinator, job) == Scores("edge-betweenness", Grid(side)));
  };

  join();
  for (int round = 0; round < 10; ++round) {
    std::vector<std::future<void>> users;
    for (const VertexId side : {25, 30, 35})
      users.push_back(std::async(std::launch::async, use, side));
    // Two losses, since a third could be blamed on a job.
    for (int loss = 0; loss < 2; ++loss) {
      join();
      join();
      ASSERT_TRUE(
          Eventually([&] { return coordinator.AwaitCluster().workers.back().rank.has_value(); }));
      workers.pop_front();
    }
    for (std::future<void>& user : users) user.get();
    while (workers.size() > 1) workers.pop_front();
  }
}

}  // namespace
}  // namespace edgewise::test
