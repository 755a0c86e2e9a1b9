#include "coordinator/job_store.h"

#include <algorithm>
#include <charconv>

#include "common/errors.h"
#include "common/text.h"

namespace edgewise {

Scheduler::Submitted JobRecord::ToSchedule() const {
  Scheduler::Submitted event{id, bound.Specs()};
  for (const StepYield& yield : yields)
    event.progress.push_back(
        {yield.checkpoint ? yield.checkpoint->tasks : TaskSet(), yield.table.values != nullptr});
  return event;
}

std::vector<StepResult> JobRecord::Tables() const {
  std::vector<StepResult> tables;
  tables.reserve(yields.size());
  for (const StepYield& yield : yields) tables.push_back(yield.table);
  return tables;
}

void JobRecord::NoteEnd(const Scheduler::JobEnded& end, WallClock::time_point now) {
  ended = now;
  for (StepYield& yield : yields) yield.checkpoint.reset();
  final_status = end.status;
  if (end.failure) {
    const TaskFailed& cause = end.failure->cause;
    final_status->error = Error(cause.code, cause.message);
    if (const EdgeId* const edge = std::get_if<EdgeId>(&cause.edge)) {
      const StepResult step = bound.steps[end.failure->step].BlankTable(Tables());
      final_status->error = step.graph->graph.Explain(
          {step.selection ? step.selection->edges.at(*edge) : *edge, cause.message});
    }
  }
  if (end.status.state != JobState::kDone) {
    bound.steps = {};
    yields = {};
    lacks_stored_result = false;
  }
}

StepResult JobRecord::ResultOf(const std::string& output) const {
  const JobStatus& status = final_status.value();
  if (status.error) throw Error(*status.error);
  if (status.state == JobState::kCancelled)
    Fail(ErrorCode::kCancelled, "job {} was cancelled", ToString(id));
  const std::vector<JobOutput>& outputs = bound.outputs;
  if (output.empty() && outputs.size() > 1)
    Reject("job {} has {}; name one", ToString(id), Counted(outputs.size(), "output"));
  const auto found =
      output.empty() ? outputs.begin() : std::ranges::find(outputs, output, &JobOutput::name);
  if (found == outputs.end())
    Fail(ErrorCode::kNotFound, "job {} has no output {}", ToString(id), Quoted(output));
  const StepResult& table = yields[found->rows.step].table;
  if (!table.values) Fail(ErrorCode::kInternal, "job {} delivered no result", ToString(id));
  return table.Top(found->rows.top);
}

JobRecord& JobStore::Add(JobRecord job) {
  const JobId id = job.id;
  if (!job.request_id.empty()) by_request_[job.request_id] = id;
  return jobs_[id] = std::move(job);
}

void JobStore::Remove(JobId id) {
  const JobRecord job = std::move(jobs_.extract(id).mapped());
  by_request_.erase(job.request_id);
  by_end_.erase({job.ended, id});
}

const JobRecord* JobStore::FindRequest(const std::string& request_id) const {
  const auto found = by_request_.find(request_id);
  return found != by_request_.end() ? &jobs_.at(found->second) : nullptr;
}

std::vector<JobId> JobStore::Expired(const Retention& retention, WallClock::time_point now) const {
  std::vector<JobId> expired;
  for (const auto& [ended, id] : by_end_) {
    if (now - ended <= retention.age && by_end_.size() - expired.size() <= retention.count) break;
    expired.push_back(id);
  }
  return expired;
}

const JobRecord& JobStore::Get(const std::string& id) const {
  std::uint64_t number = 0;
  std::from_chars(id.data(), id.data() + id.size(), number, 16);
  const auto found = jobs_.find(JobId{number});
  if (found == jobs_.end() || ToString(found->first) != id) {
    Fail(ErrorCode::kNotFound,
         "there is no job {}, or it has expired; `edgewise jobs` lists those there are",
         Quoted(id));
  }
  return found->second;
}

}  // namespace edgewise
