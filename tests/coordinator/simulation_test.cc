#include "tests/coordinator/model/simulation.h"

#include <gmock/gmock.h>

#include "tests/coordinator/fixtures.h"

namespace edgewise::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

constexpr std::uint32_t kGraphs = 2;

std::vector<coordinator::StepSpec> AnySteps(Simulation& simulation) {
  std::vector<coordinator::StepSpec> steps(1 + simulation.Below(2));
  for (coordinator::StepSpec& step : steps) {
    const std::uint32_t tasks = 1 + simulation.Below(20);
    const std::uint32_t graph = simulation.Below(kGraphs);
    step = StepOf(tasks, graph, simulation.Below(2) == 0 ? "a" : "b");
  }
  return steps;
}

// With one more, of either kind, on a subgraph that the first chooses or on the whole.
std::vector<coordinator::StepSpec> MixedSteps(Simulation& simulation) {
  std::vector<coordinator::StepSpec> steps = AnySteps(simulation);
  if (simulation.Below(2) == 0) return steps;
  coordinator::StepSpec last = StepOf(1, Raw(steps.front().stage.graph), "c");
  if (simulation.Below(3) != 0) last.stage.kind = coordinator::StageKind::kRounds;
  if (simulation.Below(2) == 0) {
    last.stage.subgraph_key = "part";
    last.after = {0};
  }
  steps.push_back(last);
  return steps;
}

// For a quarter of the jobs, one or two more stages of any kind.
std::vector<coordinator::StageSpec> LaterStages(Simulation& simulation, GraphId graph) {
  std::vector<coordinator::StageSpec> stages(simulation.Below(4) == 0 ? 1 + simulation.Below(2)
                                                                      : 0);
  for (coordinator::StageSpec& stage : stages) {
    const auto kind = static_cast<coordinator::StageKind>(simulation.Below(3));
    stage = (kind == coordinator::StageKind::kBatches ? StepOf(1 + simulation.Below(8), Raw(graph))
                                                      : StepOfKind(kind, Raw(graph)))
                .stage;
  }
  return stages;
}

void Disturb(Simulation& simulation) {
  switch (simulation.Below(19)) {
    case 16:
    case 17: return simulation.Starve();
    case 18:
      return simulation.Handle(
          coordinator::Scheduler::Cancelled{JobId{simulation.Below(12)}, /*saves_first=*/true});
    case 0: return simulation.Kill();
    case 1: return simulation.CutOff();
    case 2: return simulation.Terminate();
    case 3: return simulation.BreakLink();
    case 4: return simulation.Restart();
    case 5:
      return simulation.Handle(coordinator::Scheduler::Cancelled{JobId{simulation.Below(12)}});
    case 6:
      return simulation.Handle(
          coordinator::Scheduler::GraphDropped{GraphId{simulation.Below(kGraphs)}});
    case 7:
    case 8:
    case 9: return simulation.Join(1 + static_cast<int>(simulation.Below(2)));
    default: break;
  }
  const std::vector<coordinator::StepSpec> steps = MixedSteps(simulation);
  simulation.Submit(steps, false, LaterStages(simulation, steps.front().stage.graph));
}

void RunDisturbed(Simulation& simulation) {
  for (int worker = 0; worker < 3; ++worker) simulation.Join();
  for (int step = 1; step < 600; ++step) {
    simulation.Step();
    if (simulation.Below(30) == 0) Disturb(simulation);
    if (step % 25 == 0) simulation.Tick();
  }
  simulation.Settle();
}

void ExpectNoLeak(Simulation& simulation) {
  for (std::uint64_t graph = 0; graph < kGraphs; ++graph)
    simulation.Handle(coordinator::Scheduler::GraphDropped{GraphId{graph}});
  simulation.Settle();
  for (const auto& [id, worker] : simulation.workers())
    EXPECT_THAT(worker.held, testing::IsEmpty());
}

TEST(Simulation, EveryJobEndsEveryTaskCountsOnceAndNothingLeaks) {
  std::uint64_t done = 0;
  std::uint64_t retried = 0;
  std::uint64_t with_checkpoint = 0;
  for (std::uint32_t seed = 0; seed < 3600 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Simulation simulation(seed, 1, seed % 2 == 0 ? 10ms : 1s);
    RunDisturbed(simulation);
    for (const auto& [id, job] : simulation.jobs()) {
      const coordinator::Scheduler::JobEnded& end = job.end.value();
      if (end.failure) {
        EXPECT_THAT(end.failure->cause.message,
                    testing::AnyOf(HasSubstr("workers were lost"), HasSubstr("out of memory")));
      }
      if (end.status.state != JobState::kDone) continue;
      EXPECT_THAT(job.has_result, testing::Each(true));
      EXPECT_EQ(end.status.progress, 1);
      ++done;
      retried += end.status.retried_tasks > 0 ? 1 : 0;
      with_checkpoint += job.checkpoints.front().tasks.empty() ? 0 : 1;
    }
    ExpectNoLeak(simulation);
  }
  // Else the disturbances would have hidden everything, or have met nothing.
  EXPECT_GT(done, 15'000);
  EXPECT_GT(retried, 2'000);
  EXPECT_GT(with_checkpoint, 5'000);
}

TEST(Simulation, APoisonTaskKillsThreeWorkersAndTakesNoOtherJobWithIt) {
  for (std::uint32_t seed = 0; seed < 300 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Simulation simulation(seed, 1, 10ms);
    // So many that none has to be replaced.
    for (std::uint32_t worker = 21 + simulation.Below(6); worker > 0; --worker) simulation.Join(4);
    for (int job = 0; job < 4; ++job)
      simulation.Submit(AnySteps(simulation), simulation.Below(3) == 0);
    simulation.Settle();
    for (const auto& [id, job] : simulation.jobs()) {
      EXPECT_EQ(job.end->status.state, job.is_poison ? JobState::kFailed : JobState::kDone);
      // Each step has such a task.
      EXPECT_LE(job.kills, 2 * job.steps.size() + 1);
    }
  }
}

TEST(Simulation, APoisonTaskIsFoundOutEvenIfEveryWorkerIsReplaced) {
  for (std::uint32_t seed = 0; seed < 300 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Simulation simulation(seed, 1, 10ms);
    simulation.Join(4);
    for (int job = 0; job < 4; ++job)
      simulation.Submit({AnySteps(simulation).front()}, simulation.Below(3) == 0);
    simulation.Settle();
    for (const auto& [id, job] : simulation.jobs()) {
      EXPECT_EQ(job.end->status.state, job.is_poison ? JobState::kFailed : JobState::kDone);
      EXPECT_LE(job.kills, coordinator::Suspects::kRestartsToConvict + 1);
    }
  }
}

}  // namespace
}  // namespace edgewise::test
