// The half of the scheduler that decides what happens next.
#include "coordinator/scheduler/scheduler.h"

#include <algorithm>
#include <utility>

#include "coordinator/scheduler/memory.h"

namespace edgewise::coordinator {

void Scheduler::ReviewJobs() {
  while (std::exchange(needs_review_, false)) {
    ForgetEndedJobs();
    memory_in_use_ = {};
    for (const auto& [id, job] : jobs_) memory_in_use_ = memory_in_use_ + job.steps.memory_in_use();
    if (epoch_ && !epoch_->is_draining) BeginStages();
    alone_ = JobThatRunsAlone();
  }
}

// A stage that has to wait for memory holds up later ones only if they do not fit either.
void Scheduler::BeginStages() {
  const std::uint64_t limit = epoch_->tightest.memory_limit;
  for (auto& [id, job] : jobs_) {
    const std::set<std::uint32_t>& ready = job.steps.ready();
    for (auto next = ready.begin(); next != ready.end() && !job.ended;) {
      const std::uint32_t step = *next++;
      const algorithms::MemoryNeed need = NeedOf(job.steps[step]);
      if (const std::optional<std::string> reason = WhyNoRoom(need, epoch_->tightest)) {
        if (!job.steps[step].need)
          End(id, JobState::kFailed, Failure{{ErrorCode::kResourceExhausted, *reason}});
        continue;
      }
      job.steps[step].need = need;
      if ((memory_in_use_ + need).least() > limit) continue;
      memory_in_use_ = memory_in_use_ + need;
      BeginStage(id, step);
      // What is kept for later jobs gives way.
      if (epoch_->cache.bytes() + memory_in_use_.least() > limit)
        ReleaseUnused({}, /*keeps_cache=*/false);
    }
  }
}

void Scheduler::BeginStage(JobId id, std::uint32_t step) {
  LiveJob& job = jobs_.at(id);
  if (!job.run) {
    job.run = std::make_unique<JobRun>(epoch_->ranks, epoch_->cache, ++last_run_);
    job.next_checkpoint = now_ + checkpoint_interval_;
    job.steps.tally().NoteStart(epoch_->ranks, now_);
    effects_.emplace_back(JobStarted{id});
  }
  job.steps.BeginStage(step);
  job.run->BeginStage(step, job.steps[step].stage, job.steps[step].saved);
}

void Scheduler::IssueTasks() {
  std::vector<std::pair<JobId, LiveJob*>> hungry;
  hungry.reserve(jobs_.size());
  for (auto& [id, job] : jobs_) {
    if (!job.run || job.ended) continue;
    if (epoch_->is_draining || now_ >= job.next_checkpoint) {
      job.run->BeginCheckpoint();
      job.next_checkpoint = now_ + checkpoint_interval_;
    }
    if (alone_ && alone_ != id && !job.run->has_unsaved_work()) continue;
    const bool may_work = !epoch_->is_draining && alone_.value_or(id) == id;
    while (const std::optional<TaskId> task = job.run->TakePinned(may_work)) Issue(id, *task);
    if (may_work && job.run->has_ready_compute()) hungry.emplace_back(id, &job);
  }
  if (hungry.empty()) return;

  // A job gets no credit for the time that it had nothing to run, or was not there.
  const auto served = [](const auto& entry) { return entry.second->served; };
  for (const auto& [id, job] : hungry) job->served = std::max(job->served, least_served_);
  least_served_ = served(std::ranges::min(hungry, {}, served));
  for (std::deque<Rank>& slots = epoch_->free_slots; !hungry.empty() && !slots.empty();
       slots.pop_front()) {
    const auto next = std::ranges::min_element(hungry, {}, [](const auto& entry) {
      return std::pair(entry.second->served, entry.second->slots_held);
    });
    JobRun& run = *next->second->run;
    Issue(next->first, run.TakeCompute(), slots.front());
    if (!run.has_ready_compute()) hungry.erase(next);
  }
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
      operation.most_at_once = ThreadsWithRoom(memory_in_use_, member.hello);
      ++job.slots_held;
    }
    effects_.emplace_back(
        Tell{member.id,
             protocol::Order{
                 {epoch_->ranks.epoch, id, task_id}, std::move(operation), sequence, backlog}});
  }
}

void Scheduler::End(JobId id, JobState state, std::optional<Failure> failure) {
  LiveJob& job = jobs_.at(id);
  if (std::exchange(job.ended, true)) return;
  needs_review_ = true;
  JobStatus status = job.steps.tally().Status(now_);
  status.state = state;
  effects_.emplace_back(JobEnded{id, std::move(status), std::move(failure)});
  if (!job.run) return;
  job.run->Stop();
  if (job.run->has_open_orders()) TellAll(protocol::Abandon{epoch_->ranks.epoch, id});
}

void Scheduler::ForgetEndedJobs() {
  std::vector<DataId> leftovers;
  const std::size_t forgotten = std::erase_if(jobs_, [&](const auto& entry) {
    const LiveJob& job = entry.second;
    if (!job.ended || (job.run && job.run->has_open_orders())) return false;
    if (job.run) std::ranges::copy(job.run->Owned(), std::back_inserter(leftovers));
    return true;
  });
  if (forgotten > 0) ReleaseUnused(std::move(leftovers));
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
  std::set<DataId> data_in_use;
  std::set<GraphId> graphs_in_use;
  for (const auto& [id, job] : jobs_) {
    if (job.run)
      std::ranges::copy(job.run->Borrowed(), std::inserter(data_in_use, data_in_use.end()));
    graphs_in_use.insert(job.steps.graphs().begin(), job.steps.graphs().end());
  }
  if (epoch_) {
    std::ranges::copy(epoch_->cache.Evict(data_in_use, dropped_, keeps_cache),
                      std::back_inserter(data));
    if (!data.empty()) TellAll(protocol::Release{epoch_->ranks.epoch, std::move(data)});
  }
  std::erase_if(dropped_, [&](GraphId graph) { return !graphs_in_use.contains(graph); });
}

void Scheduler::TellAll(const protocol::ToWorker& message) {
  for (const Member& member : epoch_->ranks.members)
    effects_.emplace_back(Tell{member.id, message});
}

std::optional<JobId> Scheduler::JobThatRunsAlone() const {
  for (const auto& [id, job] : jobs_) {
    if (job.run && !job.ended && job.suspects.must_run_alone()) return id;
  }
  return std::nullopt;
}

bool Scheduler::is_drained() const {
  return epoch_ && epoch_->is_draining && std::ranges::none_of(jobs_, [](const auto& entry) {
           const LiveJob& job = entry.second;
           return job.run && !job.ended && job.run->has_unsaved_work();
         });
}

algorithms::MemoryNeed Scheduler::NeedOf(const JobSteps::Step& step) const {
  return step.stage.estimate.memory.On(epoch_->ranks.size());
}

std::optional<std::string> Scheduler::WhyStarved() const {
  if (!epoch_) return std::nullopt;
  for (const auto& [id, job] : jobs_) {
    for (const std::uint32_t step : job.steps.ready()) {
      if (job.ended || !job.steps[step].need) continue;
      if (auto reason = WhyNoRoom(NeedOf(job.steps[step]), epoch_->tightest)) return reason;
    }
  }
  return std::nullopt;
}

JobStatus Scheduler::Status(JobId id, Instant now) const {
  const JobSteps& steps = jobs_.at(id).steps;
  JobStatus status = steps.tally().Status(now);
  if (!epoch_ || steps.ready().empty() || steps.memory_in_use().least() > 0) return status;
  const algorithms::MemoryNeed need = NeedOf(steps[*steps.ready().begin()]);
  status.waiting_for = epoch_->is_draining
                           ? "the workers to change"
                           : ByteSize(need.least()) + " of memory, which other jobs hold";
  if (WhyNoRoom(need, epoch_->tightest))
    status.waiting_for = "more workers, to spread its graph over";
  return status;
}

std::uint64_t Scheduler::memory_to_join() const {
  std::uint64_t bytes = memory_in_use_.least();
  for (const auto& [id, job] : jobs_) {
    for (const std::uint32_t step : job.steps.ready()) {
      if (!job.ended)
        bytes = std::max(bytes, job.steps[step].need.value_or(algorithms::MemoryNeed()).least());
    }
  }
  return bytes;
}

const StepTask* Scheduler::FindWanted(const protocol::TaskKey& key) const {
  if (!epoch_ || key.epoch != epoch_->ranks.epoch) return nullptr;
  const auto found = jobs_.find(key.job);
  if (found == jobs_.end() || !found->second.run || found->second.ended) return nullptr;
  const StepTask* const task = found->second.run->FindRunning(key.task);
  return task != nullptr && !found->second.steps[task->step].next ? task : nullptr;
}

}  // namespace edgewise::coordinator
