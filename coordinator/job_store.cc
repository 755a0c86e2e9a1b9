#include "coordinator/job_store.h"

#include <charconv>
#include <random>

#include "common/errors.h"
#include "common/text.h"

namespace edgewise {

void JobRecord::NoteEnd(const Scheduler::JobEnded& ended) {
  final_status = ended.status;
  if (ended.failure) {
    const TaskFailed& cause = ended.failure->cause;
    const EdgeId* const edge = std::get_if<EdgeId>(&cause.edge);
    final_status->error =
        edge != nullptr ? steps[ended.failure->step].graph->graph.Explain({*edge, cause.message})
                        : Error(cause.code, cause.message);
  }
  if (ended.status.state != JobState::kDone) {
    steps = {};
    values = {};
  }
}

StepResult JobRecord::ResultOf(const std::string& output) const {
  const JobStatus& status = final_status.value();
  if (status.error) throw Error(*status.error);
  if (status.state == JobState::kCancelled)
    Fail(ErrorCode::kCancelled, "job {} was cancelled", ToString(id));
  if (output.empty() && steps.size() > 1) {
    Reject("job {} has {}; name one", ToString(id), Counted(steps.size(), "output"));
  }
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (!output.empty() && steps[i].spec.name != output) continue;
    if (!values[i]) Fail(ErrorCode::kInternal, "job {} delivered no result", ToString(id));
    return {steps[i].algorithm, steps[i].graph, values[i]};
  }
  Fail(ErrorCode::kNotFound, "job {} has no output {}", ToString(id), Quoted(output));
}

// Ids count up from a random place, so one from before a restart does not fetch another job's
// result.
JobStore::JobStore() : last_id_(JobId{std::uint64_t{std::random_device()()} << 16U}) {}

JobRecord& JobStore::Add(std::vector<BoundStep> steps) {
  last_id_ = Next(last_id_);
  JobRecord record{.id = last_id_, .description = Describe(steps), .steps = std::move(steps)};
  record.values.resize(record.steps.size());
  return jobs_[last_id_] = std::move(record);
}

const JobRecord& JobStore::Get(const std::string& id) const {
  std::uint64_t number = 0;
  std::from_chars(id.data(), id.data() + id.size(), number, 16);
  const auto found = jobs_.find(JobId{number});
  if (found == jobs_.end() || ToString(found->first) != id) {
    Fail(ErrorCode::kNotFound, "there is no job {}; `edgewise jobs` lists those there are",
         Quoted(id));
  }
  return found->second;
}

}  // namespace edgewise
