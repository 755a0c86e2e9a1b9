// What the coordinator hands to its archive while jobs run, and what it takes away again.
#include <algorithm>

#include "coordinator/coordinator.h"

namespace edgewise::coordinator {

void Coordinator::KeepHouse() {
  parts_.Expire(Clock::now());
  std::unique_lock lock(mutex_);
  if (stopped_) return;
  Raise(Scheduler::Ticked());
  Expire();

  std::vector<JobId> due;
  for (const JobId id : behind_) {
    const JobRecord& job = jobs_[id];
    const bool has_stopped = job.has_ended() && !job.is_done();
    if (has_stopped || Clock::now() - job.last_stored >= config_.checkpoint_interval)
      due.push_back(id);
  }
  lock.unlock();
  for (const JobId id : due) StoreProgress(id);
}

void Coordinator::NoteUnstored(JobRecord& job, std::uint32_t step) {
  job.unstored.insert(step);
  behind_.insert(job.id);
}

// A step stays unstored until it is written, so that the job's work is not let go meanwhile.
void Coordinator::StoreProgress(JobId id) {
  const std::scoped_lock in_order(checkpoint_mutex_);
  std::unique_lock lock(mutex_);
  JobRecord* job = jobs_.Find(id);
  if (job == nullptr || job->unstored.empty()) return;
  const JobWork work = *job->work;
  const std::set<std::uint32_t> steps = job->unstored;
  job->last_stored = Clock::now();
  lock.unlock();

  const std::string warning = TryToStore("a checkpoint of job " + ToString(id), [&] {
    for (const std::uint32_t step : steps) archive_->WriteStep(id, work, step);
  });

  lock.lock();
  job = jobs_.Find(id);
  if (job == nullptr || !job->work) return;
  if (!job->lacks_stored_result) job->warning = warning;
  for (const std::uint32_t step : steps) {
    const StepCourse& now = job->work->courses[step];
    if (job->work->results[step] == work.results[step] && now.calls == work.courses[step].calls &&
        now.checkpoint == work.courses[step].checkpoint)
      job->unstored.erase(step);
  }
  if (job->unstored.empty()) behind_.erase(id);
  LetGoIfStored(*job);
}

void Coordinator::StoreResult(JobId id, const JobWork& work, std::uint32_t step) {
  const std::string warning =
      TryToStore("the result of job " + ToString(id), [&] { archive_->WriteStep(id, work, step); });
  const std::scoped_lock lock(mutex_);
  JobRecord* const job = jobs_.Find(id);
  if (job == nullptr || warning.empty()) return;
  job->warning = warning + "; after a restart it would be computed again";
  job->lacks_stored_result = true;
}

void Coordinator::StoreEnd(JobRecord& job) {
  const std::string warning =
      TryToStore("the end of job " + job.status.id, [&] { archive_->EndJob(job); });
  job.is_end_stored = warning.empty();
  if (job.is_done() || !warning.empty()) job.warning = warning;
  LetGoIfStored(job);
}

void Coordinator::LetGoIfStored(JobRecord& job) const {
  if (job.is_end_stored && job.unstored.empty() && archive_->holds_jobs()) job.work.reset();
}

void Coordinator::Expire() {
  for (const auto& graph : graphs_.Expired(Clock::now())) {
    TryToStore("that a graph has expired", [&] { archive_->DropGraph(graph->id); });
    Forget(*graph);
  }

  TryToStore("that a job has expired", [&] {
    Remove(jobs_.Expired(config_.retention, WallClock::now()));
    while (archive_->IsOverItsLimit()) {
      const std::optional<JobId> oldest = jobs_.FirstToGo(WallClock::now());
      if (!oldest) return;
      Remove({&*oldest, 1});
      log_->info("job={} is forgotten, to stay within --disk-limit", ToString(*oldest));
    }
  });
}

// In small changes, since a full disk may have no room for the journal of a large one.
void Coordinator::Remove(std::span<const JobId> ids) {
  constexpr std::size_t kMostAtOnce = 32;
  while (!ids.empty()) {
    const std::span<const JobId> some = ids.first(std::min(ids.size(), kMostAtOnce));
    archive_->RemoveJobs(some);
    for (const JobId id : some) {
      jobs_.Remove(id);
      behind_.erase(id);
    }
    ids = ids.subspan(some.size());
  }
}

}  // namespace edgewise::coordinator
