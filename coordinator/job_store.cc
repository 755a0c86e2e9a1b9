#include "coordinator/job_store.h"

#include <algorithm>
#include <charconv>

#include "common/errors.h"
#include "common/text.h"

namespace edgewise::coordinator {

namespace {

void CheckIsDone(const JobRecord& job) {
  const JobStatus& status = job.final_status.value();
  if (status.error) throw Error(*status.error);
  if (status.state == JobState::kCancelled)
    Fail(ErrorCode::kCancelled, "job {} was cancelled", ToString(job.id));
}

}  // namespace

Scheduler::Submitted JobRecord::ToSchedule() const {
  Scheduler::Submitted event{id};
  for (std::size_t i = 0; const BoundStep& step : bound.steps) {
    const auto& [calls, checkpoint] = courses[i];
    event.steps.push_back({step.name, SpecOf(id, step, courses[i])});
    if (step.subgraph) event.steps.back().after = step.subgraph->choosers();
    event.progress.push_back({checkpoint ? checkpoint->sums.tasks : algorithms::TaskSet(),
                              results[i++] != nullptr, calls || checkpoint});
  }
  return event;
}

void JobRecord::NoteEnd(const Scheduler::JobEnded& end, WallClock::time_point now) {
  ended = now;
  final_status = end.status;
  if (end.failure) {
    const auto& [cause, index] = *end.failure;
    final_status->error = Error(cause.code, cause.message);
    if (const EdgeId* const edge = std::get_if<EdgeId>(&cause.edge)) {
      const BoundStep& step = bound.steps[index];
      const auto& calls = courses[index].calls;
      const auto selection = calls ? calls->stage().subgraph : step.Select(results);
      final_status->error = step.graph->graph->Explain(
          {selection ? selection->edges.at(*edge) : *edge, cause.message});
    }
  }
  courses = {};
  unstored = {};
  if (end.status.state != JobState::kDone) {
    bound = {.outputs = std::move(bound.outputs)};
    results = {};
    lacks_stored_result = false;
  }
}

ResultTable JobRecord::ResultOf(const std::string& output) const {
  CheckIsDone(*this);
  const std::vector<JobOutput>& outputs = bound.outputs;
  if (output.empty() && outputs.size() > 1)
    Reject("job {} has {}; name one", ToString(id), Counted(outputs.size(), "output"));
  const auto found =
      output.empty() ? outputs.begin() : std::ranges::find(outputs, output, &JobOutput::name);
  if (found == outputs.end())
    Fail(ErrorCode::kNotFound, "job {} has no output {}", ToString(id), Quoted(output));
  const std::shared_ptr<const StepResult>& result = results[found->rows.step];
  if (!result) Fail(ErrorCode::kInternal, "job {} delivered no result", ToString(id));
  return result->View(found->rows);
}

std::shared_ptr<const Subgraph> JobRecord::SubgraphOf(const std::string& step) const {
  CheckIsDone(*this);
  const auto found = std::ranges::find(bound.subgraphs, step, &Subgraph::name);
  if (found == bound.subgraphs.end())
    Fail(ErrorCode::kNotFound, "job {} has made no subgraph {}", ToString(id), Quoted(step));
  return *found;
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

}  // namespace edgewise::coordinator
