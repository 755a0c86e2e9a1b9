// The figures of a job that users see: who did how much, and where the time went.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/clock.h"
#include "coordinator/scheduler/job_run.h"
#include "edgewise/job.h"

namespace edgewise::coordinator {

class JobTally {
 public:
  JobTally(const std::vector<StepSpec>& steps, Instant submitted);

  void NoteStart(const RankTable& ranks, Instant now);
  // The stage that a step is at, with the work that its checkpoint has. Call it again when the
  // stage begins, in each epoch.
  void NoteStage(std::uint32_t step, const StageSpec& stage, const algorithms::TaskSet& saved);
  void NoteIssued(const StepTask& issued, std::size_t orders, Instant now);
  // For each of those orders.
  void NoteDone(const StepTask& done, Rank rank, double progress, Instant now);
  // Its work counts for good.
  void NoteStageEnded(std::uint32_t step, bool is_last);
  // Takes back the work of the stage that is not `saved`.
  void NoteLoss(std::uint32_t step, const algorithms::TaskSet& saved);
  // The job is queued again.
  void NoteEpochEnded(Instant now);

  // Queued or running. The id and the description are left to the caller.
  JobStatus Status(Instant now) const;

 private:
  // The time for which there was something of one kind to wait for.
  struct Stopwatch {
    void Start(std::size_t count, Instant now);
    void Stop(std::size_t count, Instant now);
    double Seconds(Instant now) const {
      return ToSeconds(total + (open > 0 ? now - since : Duration()));
    }

    Duration total{};
    Instant since;
    std::size_t open = 0;
  };

  struct Work {
    bool was_issued = false;
    std::optional<std::uint32_t> done_by;  // In `shares_`.
    std::uint32_t done_in = 0;             // Then, in the status's stages.
  };

  struct Step {
    std::string name;
    std::string stage;                  // That it is at.
    std::vector<Work> tasks;            // Of that.
    std::vector<std::uint32_t> shares;  // Its own among the status's stages.
    std::uint64_t done = 0;
    double estimate = 0;  // Of stretches that have not ended.
    double progress_before = 0;
    double progress_after = 0;
  };

  Stopwatch& PhaseOf(const Task& task);
  std::uint32_t StageShareOf(const StepTask& work);

  JobStatus status_;                     // Its tasks are those of stages that have ended.
  std::vector<WorkerShare> shares_;      // Of every worker that has had a rank, with its last.
  std::vector<std::uint32_t> share_of_;  // By rank, in the last epoch.
  bool has_gpus_ = false;                // Likewise.
  std::vector<Step> steps_;
  Stopwatch queued_;
  std::vector<std::pair<std::string_view, Stopwatch>> phases_;  // In the order that they began.
};

}  // namespace edgewise::coordinator
