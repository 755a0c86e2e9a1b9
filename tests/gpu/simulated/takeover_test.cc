// Local clusters whose devices fail in the middle of a job.
#include <gmock/gmock.h>

#include <csignal>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "edgewise/edgewise.h"
#include "tests/cluster/harness/process_cluster.h"
#include "tests/gpu/rig.h"
#include "tests/support/cases.h"
#include "tests/support/graphs.h"
#include "tests/support/scores.h"

namespace edgewise::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Takeover : public OnRanks {
 protected:
  Words Command(const Words& flags) const {
    return Words{"run",
                 "edge-betweenness",
                 "-",
                 "--batch-width",
                 "1",
                 "--report",
                 scratch.Path("report"),
                 "--checkpoint-interval",
                 "0.1",
                 "--log-level",
                 "debug"} +
           flags;
  }

  Launch Fragile(const Words& environment = {}) const {
    Launch launch = TheRig().launch;
    launch.input = AsText(grid);
    launch.environment =
        launch.environment + environment + Words{"SIMULATED_CRASH=" + scratch.Path("crash")};
    return launch;
  }

  // The devices fail as soon as the coordinator has logged this.
  Outcome CrashAt(const std::string& text, const Words& flags) const {
    std::filesystem::remove(scratch.Path("crash"));
    Process run(Command(flags), Fragile(Tripwire(text)));
    EXPECT_TRUE(run.Stops()) << run.ErrorsSoFar();
    scratch.Write("crash", "");
    run.Signal(SIGCONT);
    return run.Wait();
  }

  void ExpectRight(const Outcome& run) const {
    ASSERT_EQ(run.status, 0) << run.err;
    EXPECT_TRUE(AreNear(ScoresIn(run.out), ReferenceEdgeScores(grid)));
    EXPECT_THAT(run.err, Not(HasSubstr("test double:")));
  }

  nlohmann::json Report() const { return nlohmann::json::parse(ReadFile(scratch.Path("report"))); }

  const graph::EdgeList grid = Grid(16);
  const Scratch scratch;
};

TEST_F(Takeover, ByTheCpuRunsOnlyTheTasksThatTheCheckpointLacks) {
  for (const Words& flags : {Words{"--device", "cuda:1", "--no-state"},
                             Words{"--device", "cuda:0", "--state-dir", scratch.Path("state")},
                             Words{"--device", "cuda", "--workers", "2", "--no-state"}}) {
    const Outcome run = CrashAt("has a checkpoint of", flags);
    ExpectRight(run);
    EXPECT_THAT(run.err, HasSubstr("warning: the CPU took over"));
    EXPECT_THAT(run.err, testing::ContainsRegex("(leaving|local-0): cuda:. has failed"));

    const nlohmann::json report = Report();
    const nlohmann::json& stages = report["stages"];
    ASSERT_EQ(stages.size(), 2) << report;
    EXPECT_EQ(stages[0]["ran_on"], "cuda");
    EXPECT_EQ(stages[1]["ran_on"], "cpu");
    const int on_cpu = stages[1]["tasks"];
    EXPECT_EQ(stages[0]["tasks"].get<int>() + on_cpu, report["tasks"]);
    EXPECT_EQ(report["workers"][0]["name"], "local-cpu");
    EXPECT_EQ(report["workers"][0]["tasks"], on_cpu);
  }
  EXPECT_TRUE(std::filesystem::is_empty(scratch.Path("state/runs")));
}

// That is more losses than a job is otherwise allowed.
TEST_F(Takeover, ComesEvenIfOneTaskHasBroughtDownFourDevices) {
  const Outcome run = CrashAt("submitted", {"--device", "cuda", "--samples", "1", "--no-state"});
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.err, HasSubstr("warning: the CPU took over"));
  EXPECT_EQ(Report()["retried_tasks"], 4);
}

TEST_F(Takeover, OfACheckpointThatADeviceLeftIsForAutoAndNotForOneWhoAsksForTheCpu) {
  const Words state = {"--state-dir", scratch.Path("state")};
  const Outcome killed = Edgewise(Command(state + Words{"--device", "cuda:0"}),
                                  Fragile(Tripwire("has a checkpoint of", 1, SIGKILL)));
  ASSERT_EQ(killed.status, 128 + SIGKILL);

  ExpectRight(Edgewise(Command(state + Words{"--device", "cpu"}), Fragile()));
  EXPECT_TRUE(Report()["resumed_from"].is_null());
  ExpectRight(Edgewise(Command(state), Fragile()));
  EXPECT_GT(Report()["resumed_from"], 0);
  EXPECT_TRUE(std::filesystem::is_empty(scratch.Path("state/runs")));
}

// In a process of its own, which the failure leaves without CUDA for good.
TEST_F(Takeover, InALibraryLastsForLaterJobsAndIsInTheirWarnings) {
  const auto use = [&] {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): the process has just been forked
    setenv("SIMULATED_CRASH", scratch.Path("crash").c_str(), 1);
    const LocalCluster cluster({.device = "cuda:3", .no_state = true});
    const Client client = cluster.client();
    const std::string name =
        client.UploadGraph(ReadGraph({scratch.Write("grid.txt", AsText(Grid(4)))}).graph).name;
    for (const char* algorithm : {"edge-betweenness", "betweenness", "degree"}) {
      const JobStatus job = client.WaitForJob(client.SubmitJob(AlgorithmJob(algorithm, name)));
      fmt::print(stderr, "{} on {}: {}\n", algorithm, job.stages.at(0).ran_on, job.warning);
      scratch.Write("crash", "");
    }
  };
  EXPECT_EXIT((use(), _exit(0)), testing::ExitedWithCode(0),
              "edge-betweenness on cuda: \n.*"
              "betweenness on cpu: the CPU took over.*cuda:3 has failed.*"
              "degree on cpu: the CPU took over");
}

}  // namespace
}  // namespace edgewise::test
