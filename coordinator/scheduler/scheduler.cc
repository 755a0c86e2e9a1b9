// The part of the scheduler that decides what happens next.
#include "coordinator/scheduler/scheduler.h"

#include <algorithm>
#include <utility>

#include "coordinator/scheduler/memory.h"

namespace edgewise::coordinator {

// Stages begin before any job is attended to, so that it is known which of them must run alone.
void Scheduler::Proceed() {
  while (may_begin_ || !touched_.empty()) {
    if (std::exchange(may_begin_, false) && epoch_) BeginStages();
    for (; !touched_.empty() && !may_begin_; touched_.pop_front()) Attend(touched_.front());
  }
  if (!epoch_) return;
  // A job that has dealt out all tasks of one step may have those of another for the other kind.
  for (bool has_dealt = true; std::exchange(has_dealt, false);) {
    for (const protocol::Processor processor : protocol::kProcessors)
      has_dealt |= FillSlots(processor);
  }
}

void Scheduler::Attend(JobId id) {
  const auto found = jobs_.find(id);
  if (found == jobs_.end()) return;
  LiveJob& job = found->second;
  if (job.mode == Mode::kClosing && (!job.run || !job.run->has_unsaved_results())) Close(id);
  if (!job.is_active()) {
    NoteHunger(id, job, std::nullopt);
    if (job.mode == Mode::kEnded && (!job.run || !job.run->has_open_orders())) Forget(id);
    return;
  }

  const bool winds_up = epoch_->is_draining || job.mode == Mode::kClosing;
  if ((winds_up || now_ >= job.next_checkpoint) && job.run->BeginCheckpoint())
    job.next_checkpoint = now_ + checkpoint_interval_;

  const bool has_turn = suspected_.empty() || *suspected_.begin() == id;
  const bool may_work = has_turn && !winds_up;
  if (has_turn || job.run->has_unsaved_work()) {
    while (const std::optional<TaskId> task = job.run->TakePinned(may_work)) Issue(id, *task);
  }
  NoteHunger(id, job, may_work ? job.run->NextProcessor() : std::nullopt);
}

bool Scheduler::FillSlots(protocol::Processor processor) {
  const std::set<Hunger>& hungry = hungry_[processor];
  std::deque<Rank>& slots = epoch_->free_slots[processor];
  const std::size_t free_before = slots.size();
  if (!hungry.empty()) least_served_[processor] = std::get<Duration>(*hungry.begin());
  for (; !hungry.empty() && !slots.empty(); slots.pop_front()) {
    const JobId id = std::get<JobId>(*hungry.begin());
    LiveJob& job = jobs_.at(id);
    Issue(id, job.run->TakeCompute(), slots.front());
    NoteHunger(id, job, job.run->NextProcessor());
  }
  return slots.size() < free_before;
}

void Scheduler::TouchAllThatRun() {
  touched_.insert(touched_.end(), running_.begin(), running_.end());
}

// A job gets no credit for the time that it had nothing to run, or was not there.
void Scheduler::NoteHunger(JobId id, LiveJob& job, std::optional<protocol::Processor> wanted) {
  std::set<Hunger>::node_type node;
  for (const protocol::Processor processor : protocol::kProcessors) {
    if (const auto hunger = std::exchange(job.diets[processor].hunger, std::nullopt))
      node = hungry_[processor].extract(*hunger);
  }
  if (!wanted) return;
  Diet& diet = job.diets[*wanted];
  diet.served = std::max(diet.served, least_served_[*wanted]);
  diet.hunger = {diet.served, diet.slots_held, id};
  if (!node) {
    hungry_[*wanted].insert(*diet.hunger);
    return;
  }
  node.value() = *diet.hunger;
  hungry_[*wanted].insert(std::move(node));
}

void Scheduler::NoteSuspicion(JobId id, const LiveJob& job) {
  const bool has_changed = job.is_active() && job.suspects.must_run_alone()
                               ? suspected_.insert(id).second
                               : suspected_.erase(id) > 0;
  if (has_changed) TouchAllThatRun();
}

void Scheduler::Issue(JobId id, TaskId task_id, Rank free_worker) {
  LiveJob& job = jobs_.at(id);
  const StepTask& issued = (*job.run)[task_id];
  const bool is_transfer = issued.task.traits().is_transfer;
  const std::uint64_t sequence = is_transfer ? ++epoch_->sequence : 0;
  const std::uint64_t backlog = is_transfer ? epoch_->backlog += job.run->BytesOf(task_id) : 0;
  std::vector<JobRun::Assignment> assignments = job.run->Start(task_id, now_, free_worker);
  job.steps.tally().NoteIssued(issued, assignments.size(), now_);
  for (auto& [rank, operation] : assignments) {
    const Member& member = epoch_->ranks[rank];
    if (std::holds_alternative<AnyWorker>(issued.task.site)) {
      ++job.diets[issued.processor].slots_held;
      if (issued.processor == protocol::Processor::kCores) {
        operation.most_at_once = ThreadsFor(job, member);
        job.has_computed = true;
      }
    }
    effects_.emplace_back(
        Tell{member.id,
             protocol::Order{
                 {epoch_->ranks.epoch, id, task_id}, std::move(operation), sequence, backlog}});
  }
}

void Scheduler::End(JobId id, JobState state, std::optional<Failure> failure) {
  LiveJob& job = jobs_.at(id);
  const Mode before = std::exchange(job.mode, Mode::kEnded);
  if (before == Mode::kEnded) return;
  touched_.push_back(id);
  NoteSuspicion(id, job);
  JobStatus status = job.steps.tally().Status(now_);
  status.state = state;
  effects_.emplace_back(JobEnded{id, std::move(status), std::move(failure)});
  if (job.run && before != Mode::kHalted) Abandon(id, *job.run);
}

void Scheduler::Close(JobId id) {
  const std::optional<Failure>& failure = jobs_.at(id).closing_failure;
  End(id, failure ? JobState::kFailed : JobState::kCancelled, failure);
}

void Scheduler::Abandon(JobId id, JobRun& run) {
  run.Stop();
  if (!run.has_open_orders()) return;
  last_stale_task_ = std::max(last_stale_task_, run.last_id());
  TellAll(protocol::Abandon{epoch_->ranks.epoch, id});
}

void Scheduler::Forget(JobId id) {
  LiveJob job = std::move(jobs_.extract(id).mapped());
  std::vector<DataId> leftovers = job.run ? job.run->Dissolve() : std::vector<DataId>();
  job.run.reset();
  Recount(job);
  for (std::set<JobId>* const index : {&newcomers_, &resuming_, &running_}) index->erase(id);
  starting_.erase(id);
  may_begin_ = true;

  for (const GraphId graph : job.steps.graphs()) {
    if (--graphs_.at(graph).jobs > 0) continue;
    if (graphs_.extract(graph).mapped().is_dropped && epoch_) epoch_->cache.Drop(graph);
  }
  ReleaseUnused(std::move(leftovers));
  if (with_aside_.erase(id) > 0)
    Regroup(fmt::format("job={} has ended, so its workers that were set aside come back",
                        ToString(id)));
}

// One message for each site, since the root may have spent a partition of every worker's.
void Scheduler::ReleaseSpent(JobRun& run) {
  std::map<Rank, std::vector<DataId>> on_one;
  std::vector<DataId> on_all;
  for (const auto& [site, data] : run.TakeSpent()) {
    const Rank* const rank = std::get_if<Rank>(&site);
    (rank != nullptr ? on_one[*rank] : on_all).push_back(data);
  }
  const Epoch epoch = epoch_->ranks.epoch;
  for (auto& [rank, data] : on_one)
    effects_.emplace_back(Tell{epoch_->ranks[rank].id, protocol::Release{epoch, std::move(data)}});
  if (!on_all.empty()) TellAll(protocol::Release{epoch, std::move(on_all)});
}

void Scheduler::ReleaseUnused(std::vector<DataId> data, bool keeps_cache) {
  if (!epoch_) return;
  std::ranges::copy(epoch_->cache.Evict(keeps_cache), std::back_inserter(data));
  if (!data.empty()) TellAll(protocol::Release{epoch_->ranks.epoch, std::move(data)});
}

void Scheduler::TellAll(const protocol::ToWorker& message) {
  for (const Member& member : epoch_->ranks.members)
    effects_.emplace_back(Tell{member.id, message});
}

bool Scheduler::is_drained() const {
  return epoch_ && epoch_->is_draining && std::ranges::none_of(running_, [this](JobId id) {
           const LiveJob& job = jobs_.at(id);
           return job.is_active() && job.run->has_unsaved_work();
         });
}

double Scheduler::ProgressOf(const Submitted& job) {
  return JobSteps(job.steps, job.progress, {}).tally().Status({}).progress;
}

JobStatus Scheduler::Status(JobId id, Instant now) const {
  const JobSteps& steps = jobs_.at(id).steps;
  JobStatus status = steps.tally().Status(now);
  if (!epoch_ || steps.ready().empty() || steps.memory_in_use().least() > 0) return status;
  const algorithms::MemoryNeed need = NeedOf(steps[*steps.ready().begin()]);
  status.waiting_for = epoch_->is_draining
                           ? "the workers to change"
                           : ByteSize(need.least()) + " of memory, which other jobs hold";
  if (epoch_->is_draining) return status;
  if (WhyNoRoom(need, epoch_->tightest)) {
    status.waiting_for = "more workers, to spread its graph over";
  } else if (!steps[*steps.ready().begin()].need) {
    status.waiting_for = "the jobs before it";
  }
  return status;
}

const StepTask* Scheduler::FindWanted(const protocol::TaskKey& key) const {
  if (!epoch_ || key.epoch != epoch_->ranks.epoch) return nullptr;
  const auto found = jobs_.find(key.job);
  if (found == jobs_.end() || !found->second.run || found->second.mode == Mode::kEnded)
    return nullptr;
  const StepTask* const task = found->second.run->FindRunning(key.task);
  return task != nullptr && !found->second.steps[task->step].next ? task : nullptr;
}

}  // namespace edgewise::coordinator
