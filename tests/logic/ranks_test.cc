// The regression that this project exists for. A root that is worked out as "the worker with device
// 0" is ambiguous as soon as there are two hosts, and the broadcast then starts from the wrong one.
//
// The real coordinator, workers and collectives, as threads. The devices are names only: ranks
// depend on nothing else, and the work is done on the CPU.
#include <gmock/gmock.h>

#include <algorithm>
#include <map>

#include "common/version.h"
#include "tests/logic/thread_worker.h"
#include "tests/support/graphs.h"
#include "tests/support/scores.h"

namespace edgewise::test {
namespace {

using testing::ElementsAre;

constexpr Duration kHang = std::chrono::minutes(1);

void CheckJoiningOrder(const std::vector<std::pair<std::string, std::string>>& order,
                       const graph::EdgeList& graph) {
  coordinator::Coordinator coordinator({.worker_timeout = kHang}, MakeLogger("test", "off"));
  const comms::LocalFabric fabric;
  std::map<std::string, ThreadWorker> workers;
  for (const auto& [host, device] : order) {
    const std::string name = fmt::format("{}/{}", host, device);
    workers.try_emplace(name, coordinator, fabric, protocol::Hello{Version(), host, device, name});
  }

  const ClusterStatus status = coordinator.AwaitCluster(kHang);
  std::vector<std::string> names;
  for (const WorkerInfo& worker : status.workers) {
    names.push_back(worker.name);
    EXPECT_EQ(worker.rank, Raw(workers.at(worker.name).confirmed_rank()));
  }
  EXPECT_THAT(names, ElementsAre("node2/cuda:0", "node2/cuda:1", "node3/cuda:0", "node10/cuda:0",
                                 "node10/cuda:1"));
  EXPECT_EQ(workers.at(status.root).confirmed_rank(), Rank{0});

  coordinator.PutGraph({Frozen(graph)}, {"g"});
  const JobStatus job =
      coordinator.AwaitJob(coordinator.Submit(AlgorithmJob("edge-betweenness", "g")).id, kHang);
  ASSERT_EQ(job.state, JobState::kDone);
  EXPECT_EQ(job.root, status.root);
  EXPECT_TRUE(workers.at(status.root).delivered());
  EXPECT_TRUE(AreNear(ScoresOf(coordinator, job.id), ReferenceEdgeScores(graph)));
  for (const WorkerShare& share : job.workers) EXPECT_GT(share.tasks, 0);
}

TEST(Ranks, AndRootAndResultAreTheSameInEveryJoiningOrderWhenEveryHostHasDeviceZero) {
  std::vector<std::pair<std::string, std::string>> order = {{"node10", "cuda:0"},
                                                            {"node10", "cuda:1"},
                                                            {"node2", "cuda:0"},
                                                            {"node2", "cuda:1"},
                                                            {"node3", "cuda:0"}};
  do {
    SCOPED_TRACE(testing::PrintToString(order));
    CheckJoiningOrder(order, Grid(9));
  } while (!HasFailure() && std::ranges::next_permutation(order).found);
}

}  // namespace
}  // namespace edgewise::test
