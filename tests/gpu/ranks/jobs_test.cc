// Whole jobs on CUDA workers, as a user runs them.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/cluster/harness/process_cluster.h"
#include "tests/gpu/rig.h"
#include "tests/support/cases.h"
#include "tests/support/graphs.h"
#include "tests/support/scores.h"

namespace edgewise::test {
namespace {

class Jobs : public OnRanks {
 protected:
  static std::string RunLocally(const Words& words, const std::string& input) {
    Launch launch = TheRig().launch;
    launch.input = input;
    const Outcome run = Edgewise(Words{"run"} + words, launch);
    EXPECT_EQ(run.status, 0) << run.err;
    return run.out;
  }

  const std::string grid = AsText(Grid(9));
};

TEST_F(Jobs, GiveTheSameBytesOnOneRankAndOnThreeThatShareADevice) {
  const Words job = {"edge-betweenness", "-", "--device", TheRig().DeviceOf(0)};
  const std::string alone = RunLocally(job, grid);
  EXPECT_TRUE(AreNear(ScoresIn(alone), ReferenceEdgeScores(Grid(9))));
  EXPECT_EQ(RunLocally(job + Words{"--workers", "3"}, grid), alone);
}

TEST_F(Jobs, OfPartitionedStepsGiveTheBytesOfTheCpuOnThreeRanks) {
  std::mt19937 random(1);
  const std::string hubs = AsText(RandomHubs(random, true, Lengths::kSmall)) + "far away 1\n";
  for (const Words& algorithm :
       {Words{"sssp", "--source", "v0", "--weighted"},
        Words{"pagerank", "--iterations", "5", "--weighted", "--repeats", "sum"},
        Words{"clustering", "--largest-component"}}) {
    const Words job = algorithm + Words{"-", "--directed"};
    EXPECT_EQ(RunLocally(job + Words{"--device", TheRig().DeviceOf(0), "--workers", "3"}, hubs),
              RunLocally(job + Words{"--device", "cpu"}, hubs));
  }
}

TEST_F(Jobs, RunWhatHasNoVersionForTheDeviceOnTheCoresAndSayWhereEachStageRan) {
  const Scratch scratch;
  const auto places_of = [&](const Words& job, const std::string& input, const std::string& note) {
    Launch launch = TheRig().launch;
    launch.input = input;
    const Words flags = {"--device", TheRig().DeviceOf(0), "--threads",
                         "3",        "--report",           scratch.Path("report")};
    const Outcome run = Edgewise(Words{"run"} + job + flags, launch);
    EXPECT_TRUE(AreNear(ScoresIn(run.out),
                        ScoresIn(RunLocally(job + Words{"--device", "cpu"}, input)), 1e-12));
    EXPECT_THAT(run.err, testing::ContainsRegex(note));
    const auto report = nlohmann::json::parse(ReadFile(scratch.Path("report")));
    Words places;
    for (const auto& stage : report["stages"])
      places.push_back(stage["stage"].get<std::string>() + ' ' +
                       stage["ran_on"].get<std::string>());
    return places;
  };
  using testing::ElementsAre;
  EXPECT_THAT(places_of({"betweenness", "-"}, grid, "betweenness ran [0-9]+ tasks? on cuda"),
              ElementsAre("betweenness cuda"));
  EXPECT_THAT(places_of({"degree", "-"}, grid, "degree ran 1 task on cuda"),
              ElementsAre("degree cuda"));
  EXPECT_THAT(places_of({"girvan-newman", "-", "--communities", "2"}, grid,
                        "girvan-newman/removals ran [0-9]+ tasks? on the host's cores"),
              testing::Contains("girvan-newman/removals host"));

  std::mt19937 random(1);
  const std::string dissected = AsText(RandomTown(random, 100, false, Lengths::kVaried));
  EXPECT_THAT(
      places_of({"closeness", "-", "--weighted", "--multigraph"}, dissected, "on the host's cores"),
      ElementsAre("closeness host"));
}

TEST_F(Jobs, OnAClusterAgreeWithTheCpu) {
  ProcessCluster cluster({"--min-workers", "3"}, TheRig().launch);
  for (const std::size_t rank : {2, 0, 1}) {
    cluster.AddWorker("w" + std::to_string(rank), "here", {"--device", TheRig().DeviceOf(rank)},
                      {"NCCL_HOSTID=" + TheRig().HostIdOf(rank)});
  }
  ASSERT_TRUE(cluster.IsReadyWith(3));

  std::mt19937 random(1);
  const std::string hubs = AsText(RandomHubs(random, true, Lengths::kSmall));
  for (const Words& job : {Words{"betweenness", "-", "--directed", "--weighted", "--multigraph"},
                           Words{"edge-betweenness", "-", "--samples", "20", "--normalized"}}) {
    const Outcome run = cluster.Run(Words{"run"} + job, hubs);
    ASSERT_EQ(run.status, 0) << run.err;
    EXPECT_TRUE(AreNear(ScoresIn(run.out),
                        ScoresIn(RunLocally(job + Words{"--device", "cpu"}, hubs)), 1e-12));
  }
  const JobStatus first = cluster.client().ListJobs().front();
  for (const WorkerShare& share : first.workers) EXPECT_GT(share.tasks, 0);
  EXPECT_THAT(first.stages, testing::ElementsAre(testing::FieldsAre("betweenness", "betweenness",
                                                                    "cuda", first.tasks)));
}

}  // namespace
}  // namespace edgewise::test
