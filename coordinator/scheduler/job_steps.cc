#include "coordinator/scheduler/job_steps.h"

#include <utility>

namespace edgewise::coordinator {

JobSteps::JobSteps(const std::vector<StepSpec>& steps, const std::vector<StepProgress>& progress,
                   Instant submitted)
    : tally_(steps, submitted) {
  constexpr std::uint32_t kAnyNumberOfWorkers = ~std::uint32_t{0};
  const auto progress_of = [&](std::uint32_t i) {
    return progress.empty() ? StepProgress() : progress[i];
  };
  for (std::uint32_t i = 0; i < steps.size(); ++i) {
    const StepProgress so_far = progress_of(i);
    Step& step = steps_.emplace_back(Step{steps[i].stage, so_far.saved});
    graphs_.insert(step.stage.graph);
    tally_.NoteStage(i, step.stage, step.saved);
    if (so_far.is_finished) {
      tally_.NoteStageEnded(i, /*is_last=*/true);
      continue;
    }
    if (so_far.was_begun) step.need = step.stage.estimate.memory.On(kAnyNumberOfWorkers);
    for (const std::uint32_t earlier : steps[i].after) {
      if (progress_of(earlier).is_finished) continue;
      steps_[earlier].dependents.push_back(i);
      ++step.missing;
    }
    if (step.missing == 0) ready_.insert(i);
  }
}

algorithms::MemoryNeed JobSteps::memory_in_use() const {
  algorithms::MemoryNeed need;
  for (const std::uint32_t step : running_) need = need + *steps_[step].need;
  return need;
}

void JobSteps::BeginStage(std::uint32_t step) {
  running_.insert(ready_.extract(step));
  tally_.NoteStage(step, steps_[step].stage, steps_[step].saved);
}

void JobSteps::EndStage(std::uint32_t step) {
  Step& own = steps_[step];
  running_.erase(step);
  tally_.NoteStageEnded(step, /*is_last=*/!own.next);
  own.saved = {};
  own.need.reset();
  if (own.next) {
    own.stage = *std::exchange(own.next, std::nullopt);
    ready_.insert(step);
    return;
  }
  for (const std::uint32_t dependent : own.dependents) {
    if (--steps_[dependent].missing == 0) ready_.insert(dependent);
  }
}

void JobSteps::EndEpoch(Instant now) {
  for (const std::uint32_t step : std::exchange(running_, {})) {
    steps_[step].next ? EndStage(step) : tally_.NoteLoss(step, steps_[step].saved);
    ready_.insert(step);
  }
  tally_.NoteEpochEnded(now);
}

}  // namespace edgewise::coordinator
