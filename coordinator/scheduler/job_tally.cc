#include "coordinator/scheduler/job_tally.h"

namespace edgewise {

JobTally::JobTally(std::span<const StepSpec> steps, Instant submitted) : submitted_(submitted) {
  for (const StepSpec& step : steps) status_.tasks += step.task_count;
}

void JobTally::NoteStart(const RankTable& ranks, Instant now) {
  started_ = now;
  status_.state = JobState::kRunning;
  status_.root = ranks[ranks.root].name();
  for (int rank = 0; const Member& member : ranks.members)
    status_.workers.push_back({rank++, member.name()});
}

void JobTally::NoteIssued(TaskKind kind, Instant now) {
  phases_.try_emplace(kind, Phase{now, now});
}

void JobTally::NoteDone(TaskKind kind, Rank rank, Instant now) {
  phases_.at(kind).end = now;
  if (kind != TaskKind::kCompute) return;
  ++status_.workers[Raw(rank)].tasks;
  ++tasks_done_;
}

JobStatus JobTally::Status(Instant now) const {
  JobStatus status = status_;
  status.progress = static_cast<double>(tasks_done_) / static_cast<double>(status.tasks);
  status.phases.push_back({"queued", ToSeconds(started_.value_or(now) - submitted_)});
  for (const auto& [kind, phase] : phases_) {
    status.phases.push_back({std::string(NameOf(kind)), ToSeconds(phase.end - phase.begin)});
  }
  return status;
}

}  // namespace edgewise
