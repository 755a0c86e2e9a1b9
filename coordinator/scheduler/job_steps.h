// Which stage each step of a job is at, and which of them can begin. It outlives epochs.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "coordinator/scheduler/job_tally.h"

namespace edgewise::coordinator {

// What of a step outlives a coordinator.
struct StepProgress {
  algorithms::TaskSet saved;  // The compute tasks in the checkpoint of its stage.
  bool is_finished = false;
  bool was_begun = false;  // By this cluster, which has since been started again.
};

class JobSteps {
 public:
  struct Step {
    StageSpec stage;
    algorithms::TaskSet saved;
    std::optional<StageSpec> next;  // If the stage has delivered, and is not the last.
    std::vector<std::uint32_t> dependents;
    std::size_t missing = 0;  // Of the steps that it comes after.
    // On each worker, when it last had room. It then waits for workers to come back if it has none.
    std::optional<algorithms::MemoryNeed> need;
  };

  // `progress` is by step, or empty.
  JobSteps(const std::vector<StepSpec>& steps, const std::vector<StepProgress>& progress,
           Instant submitted);

  Step& operator[](std::uint32_t step) { return steps_[step]; }
  const Step& operator[](std::uint32_t step) const { return steps_[step]; }
  JobTally& tally() { return tally_; }
  const JobTally& tally() const { return tally_; }
  const std::set<GraphId>& graphs() const { return graphs_; }
  const std::set<std::uint32_t>& ready() const { return ready_; }
  bool are_finished() const { return ready_.empty() && running_.empty(); }
  std::size_t running_count() const { return running_.size(); }
  // Of the stages that are running, together.
  algorithms::MemoryNeed memory_in_use() const;

  // Of a step that is ready, and has its need.
  void BeginStage(std::uint32_t step);
  void EndStage(std::uint32_t step);
  // Those that were running are ready again.
  void EndEpoch(Instant now);

 private:
  std::vector<Step> steps_;
  JobTally tally_;
  std::set<GraphId> graphs_;
  std::set<std::uint32_t> ready_;
  std::set<std::uint32_t> running_;
};

}  // namespace edgewise::coordinator
