// What the coordinator does for workers.
#include <algorithm>
#include <utility>

#include "common/errors.h"
#include "common/text.h"
#include "coordinator/coordinator.h"

namespace edgewise::coordinator {

WorkerId Coordinator::Attach(const protocol::Hello& hello, Outbox outbox) {
  const std::scoped_lock lock(mutex_);
  CheckRunning();
  const WorkerId worker = last_worker_ = Next(last_worker_);
  outboxes_[worker] = std::move(outbox);
  try {
    Raise(Membership::Joined{worker, hello});
  } catch (const Error& refusal) {
    outboxes_.erase(worker);
    log_->warn("epoch={} refused a worker on {}: {}", Raw(epoch_), Quoted(hello.host),
               refusal.what());
    throw;
  }
  return worker;
}

void Coordinator::Hear(WorkerId worker, const protocol::FromWorker& message) {
  const std::scoped_lock lock(mutex_);
  activity_.NoteHeard(worker, message, Clock::now());
  Raise(Membership::Heard{worker, message});
}

void Coordinator::Detach(WorkerId worker, const std::string& reason) {
  const std::scoped_lock lock(mutex_);
  outboxes_.erase(worker);
  Raise(Membership::Left{worker, reason});
}

Bytes Coordinator::InputOf(const protocol::TaskKey& key) {
  const Assignment from = AssignmentOf(key);
  return InputOfTask(from.task, from.step, from.course, from.results);
}

void Coordinator::TakeOutput(const protocol::TaskKey& key, std::span<const std::byte> packed) {
  const Assignment from = AssignmentOf(key);
  if (from.task.function == protocol::Function::kSave)
    return TakeCheckpoint(key, from, Unpack<algorithms::Checkpoint>(packed));
  TakeStage(key, from, Unpack<Tables>(packed));
}

// A stage saves one round at a time. So if the task is still wanted after the sums were added, the
// checkpoint is still the one that they were added to.
void Coordinator::TakeCheckpoint(const protocol::TaskKey& key, const Assignment& from,
                                 algorithms::Checkpoint round) {
  if (round.sums.tasks.empty() && round.program.shared.empty()) return;
  if (from.course.checkpoint) round.sums.Add(from.course.checkpoint->sums);
  const auto total = std::make_shared<const algorithms::Checkpoint>(std::move(round));

  std::unique_lock lock(mutex_);
  JobRecord& job = JobOf(key);
  job.courses[from.index].checkpoint = total;
  job.unstored.insert(from.index);
  Raise(Scheduler::Saved{key.job, from.index, total->sums.tasks});
  lock.unlock();
  StoreCourses(key.job);
  log_->debug("job={} epoch={} has a checkpoint of {}", ToString(key.job), Raw(key.epoch),
              total->sums.tasks.empty()
                  ? "its rounds"
                  : fmt::format("{} tasks", std::ranges::count(total->sums.tasks, 1)));
}

// Stages may be very short, so where a step stands goes to the archive only at each interval.
void Coordinator::TakeStage(const protocol::TaskKey& key, const Assignment& from, Tables tables) {
  std::variant<algorithms::CallStack, Tables> next =
      algorithms::Advance(CallsOf(from.step, from.course, from.results),
                          from.step.graph->graph->topology, std::move(tables));
  if (Tables* const last = std::get_if<Tables>(&next))
    return TakeResult(key, from, std::move(*last));
  const StepCourse course{std::make_shared<const algorithms::CallStack>(
      std::get<algorithms::CallStack>(std::move(next)))};
  const StageSpec spec = SpecOf(key.job, from.step, course);

  std::unique_lock lock(mutex_);
  JobRecord& job = JobOf(key);
  job.courses[from.index] = course;
  job.unstored.insert(from.index);
  const bool is_due = Clock::now() - job.last_stored >= config_.checkpoint_interval;
  Raise(Scheduler::Advanced{key.job, from.index, spec});
  lock.unlock();
  if (is_due) StoreCourses(key.job);
}

// The steps that wait for this one begin only once its worker has reported, and so after this.
void Coordinator::TakeResult(const protocol::TaskKey& key, const Assignment& from, Tables tables) {
  const std::shared_ptr<const StepResult> result =
      from.step.ResultWith(std::move(tables), from.results);
  const std::string warning = TryToStore("the result of job " + ToString(key.job), [&] {
    archive_->WriteResult(key.job, from.index, *result->tables);
  });

  std::unique_lock lock(mutex_);
  JobRecord& job = JobOf(key);
  job.results[from.index] = result;
  if (!warning.empty()) {
    job.warning = warning + "; after a restart it would be computed again";
    job.lacks_stored_result = true;
  }
  const BoundJob bound = job.bound;
  const StepResults results = job.results;
  lock.unlock();
  bound.SelectSubgraphs(results);

  for (std::uint32_t i = 0; i < bound.steps.size(); ++i) {
    const Subgraph* const subgraph = bound.steps[i].subgraph.get();
    if (subgraph == nullptr || !subgraph->Info() ||
        !std::ranges::binary_search(subgraph->choosers(), from.index))
      continue;
    const algorithms::MemoryNeed memory = SpecOf(key.job, bound.steps[i], {}).estimate.memory;
    const std::scoped_lock again(mutex_);
    Raise(Scheduler::Sized{JobOf(key).id, i, memory});
  }
}

void Coordinator::StoreCourses(JobId id) {
  const std::scoped_lock in_order(checkpoint_mutex_);
  std::unique_lock lock(mutex_);
  for (JobRecord* job = jobs_.Find(id); job != nullptr && !job->unstored.empty();) {
    const std::uint32_t index = job->unstored.extract(job->unstored.begin()).value();
    const BoundStep step = job->bound.steps[index];
    const StepCourse course = job->courses[index];
    job->last_stored = Clock::now();
    lock.unlock();
    const std::string warning = TryToStore("a checkpoint of job " + ToString(id), [&] {
      archive_->WriteCheckpoint(id, index, step, course);
    });
    lock.lock();
    job = jobs_.Find(id);
    if (job != nullptr && !job->lacks_stored_result) job->warning = warning;
  }
}

Coordinator::Assignment Coordinator::AssignmentOf(const protocol::TaskKey& key) {
  const std::scoped_lock lock(mutex_);
  const JobRecord& job = JobOf(key);
  const auto& [step, task] = *control_.scheduler().FindWanted(key);
  return {step, task, job.bound.steps[step], job.courses[step], job.results};
}

JobRecord& Coordinator::JobOf(const protocol::TaskKey& key) {
  if (control_.scheduler().FindWanted(key) == nullptr)
    Fail(ErrorCode::kCancelled, "the task is no longer wanted");
  return jobs_[key.job];
}

}  // namespace edgewise::coordinator
