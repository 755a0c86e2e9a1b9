// The figures of a job that users see: who did how much, and where the time went.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>

#include "common/clock.h"
#include "coordinator/planner/plan.h"
#include "edgewise/job.h"

namespace edgewise {

class JobTally {
 public:
  JobTally(std::span<const StepSpec> steps, Instant submitted);

  void NoteStart(const RankTable& ranks, Instant now);
  void NoteIssued(TaskKind kind, Instant now);
  void NoteDone(TaskKind kind, Rank rank, Instant now);

  // Queued or running. The id and the description are left to the caller.
  JobStatus Status(Instant now) const;

 private:
  // From the first task issued to the last one done.
  struct Phase {
    Instant begin;
    Instant end;
  };

  JobStatus status_;
  std::uint64_t tasks_done_ = 0;
  Instant submitted_;
  std::optional<Instant> started_;
  std::map<TaskKind, Phase> phases_;
};

}  // namespace edgewise
