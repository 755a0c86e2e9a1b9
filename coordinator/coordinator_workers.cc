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

void Coordinator::StandBy(const std::function<void()>& attach) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return stopped_ || control_.membership().size() == 0; });
  if (stopped_) return;
  log_->error("epoch={} no worker is left on cuda, so the CPU takes over", Raw(epoch_));
  const std::string loss = fmt::format("the last worker on cuda was lost ({})", last_loss_);
  takeover_ = "the CPU took over, since " + loss;
  lock.unlock();

  try {
    attach();
    lock.lock();
  } catch (const std::exception&) {
    lock.lock();
    takeover_.clear();
    desertion_ = fmt::format("{}, and the CPU cannot take over: {}", loss, CurrentError().what());
  }
  awaits_stand_in_ = false;
  GiveUpIfDeserted();
}

Parcel Coordinator::InputOf(const protocol::TaskKey& key) {
  const Assignment from = AssignmentOf(key);
  return InputOfTask(from.task, from.step, from.course, from.results);
}

void Coordinator::TakeOutput(const protocol::TaskKey& key, Inflow packed) {
  const Assignment from = AssignmentOf(key);
  if (from.task.function == protocol::Function::kSave)
    return TakeCheckpoint(key, from, Unpack<algorithms::Checkpoint>(std::move(packed), ""));
  if (from.step.is_staged()) return TakeStage(key, from, Unpack<Tables>(std::move(packed), ""));
  TakeResult(key, from, Unpack<FrozenTables>(std::move(packed), scratch_folder()));
}

// A stage has one save under way at a time. So if the task is still wanted after the sums were
// added, the checkpoint is still the one that they were added to.
void Coordinator::TakeCheckpoint(const protocol::TaskKey& key, const Assignment& from,
                                 algorithms::Checkpoint more) {
  if (std::ranges::count(more.sums.tasks, 1) == 0 && more.program.shared.empty()) return;
  if (from.course.checkpoint) more.sums.Add(from.course.checkpoint->sums);
  const auto total = std::make_shared<const algorithms::Checkpoint>(std::move(more));

  std::unique_lock lock(mutex_);
  JobRecord& job = JobOf(key);
  job.work->courses[from.index].checkpoint = total;
  NoteUnstored(job, from.index);
  Raise(Scheduler::Saved{key.job, from.index, total->sums.tasks});
  lock.unlock();

  StoreProgress(key.job);
  log_->debug("job={} epoch={} has a checkpoint of {}", ToString(key.job), Raw(key.epoch),
              total->sums.tasks.empty()
                  ? "its rounds"
                  : fmt::format("{} tasks", std::ranges::count(total->sums.tasks, 1)));
}

// Stages may be very short, so where a step stands goes to the archive only at each interval.
void Coordinator::TakeStage(const protocol::TaskKey& key, const Assignment& from, Tables tables) {
  std::variant<algorithms::CallStack, Tables> next =
      algorithms::Advance(CallsOf(from.step, from.course, from.results),
                          from.step.graph->Open()->graph.topology.Thaw(), std::move(tables));
  if (Tables* const last = std::get_if<Tables>(&next)) return TakeResult(key, from, Freeze(*last));
  const StepCourse course{std::make_shared<const algorithms::CallStack>(
      std::get<algorithms::CallStack>(std::move(next)))};
  const StageSpec spec = SpecOf(key.job, from.step, course);

  const std::scoped_lock lock(mutex_);
  JobRecord& job = JobOf(key);
  job.work->courses[from.index] = course;
  NoteUnstored(job, from.index);
  Raise(Scheduler::Advanced{key.job, from.index, spec});
}

// The steps that wait for this one begin only once its worker has reported, and so after this.
void Coordinator::TakeResult(const protocol::TaskKey& key, const Assignment& from,
                             FrozenTables tables) {
  const std::shared_ptr<const StepResult> result =
      from.step.ResultWith(std::move(tables), from.results);

  std::unique_lock lock(mutex_);
  JobRecord& job = JobOf(key);
  job.work->results[from.index] = result;
  const JobWork work = *job.work;
  if (!archive_->holds_jobs()) NoteUnstored(job, from.index);
  lock.unlock();

  if (archive_->holds_jobs()) StoreResult(key.job, work, from.index);

  const BoundJob& bound = work.bound;
  bound.SelectSubgraphs(work.results);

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

Coordinator::Assignment Coordinator::AssignmentOf(const protocol::TaskKey& key) {
  const std::scoped_lock lock(mutex_);
  const JobWork& work = *JobOf(key).work;
  const auto& [step, task, processor] = *control_.scheduler().FindWanted(key);
  return {step, task, work.bound.steps[step], work.courses[step], work.results};
}

JobRecord& Coordinator::JobOf(const protocol::TaskKey& key) {
  if (control_.scheduler().FindWanted(key) == nullptr)
    Fail(ErrorCode::kCancelled, "the task is no longer wanted");
  return jobs_[key.job];
}

}  // namespace edgewise::coordinator
