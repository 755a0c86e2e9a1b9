// The part of the scheduler that turns on memory: which stages begin, and what follows when a
// worker runs out of it all the same.
#include <algorithm>

#include "coordinator/scheduler/memory.h"
#include "coordinator/scheduler/scheduler.h"

namespace edgewise::coordinator {
namespace {

// A crowd of small jobs is let in so many at a time, and so ends in about the order that it came.
// Long ones soon stop counting, and keep nobody out.
constexpr std::size_t kMostStarting = 64;
constexpr Duration kTimeToStart = std::chrono::seconds(1);

// A stage that has to wait for memory holds up later ones only if so many wait.
constexpr int kMostPassedOver = 64;

}  // namespace

void Scheduler::BeginStages() {
  std::erase_if(starting_, [&](const auto& entry) { return now_ - entry.second >= kTimeToStart; });
  for (std::set<JobId>* const waiting : {&resuming_, &newcomers_}) {
    int passed_over = 0;
    for (auto next = waiting->begin(); next != waiting->end() && passed_over < kMostPassedOver;) {
      if (epoch_->is_draining || (waiting == &newcomers_ && starting_.size() >= kMostStarting))
        return;
      const JobId id = *next++;
      if (BeginStagesOf(id)) {
        resuming_.erase(id);
      } else {
        ++passed_over;
      }
    }
  }
}

bool Scheduler::BeginStagesOf(JobId id) {
  const LiveJob& job = jobs_.at(id);
  const std::set<std::uint32_t>& ready = job.steps.ready();
  for (auto next = ready.begin(); next != ready.end() && job.mode == Mode::kWorking;) {
    const std::uint32_t step = *next++;
    if (FindRoom(id, step)) BeginStage(id, step);
  }
  return ready.empty() || job.mode != Mode::kWorking;
}

bool Scheduler::FindRoom(JobId id, std::uint32_t index) {
  if (epoch_->is_draining) return false;
  LiveJob& job = jobs_.at(id);
  JobSteps::Step& step = job.steps[index];
  const algorithms::MemoryNeed need = NeedOf(step);

  if (const std::optional<std::string> reason = WhyNoRoom(need, epoch_->tightest)) {
    if (auto left_out = TooTightFor(step.stage.estimate.memory, epoch_->ranks)) {
      step.need = need;
      job.narrowing.aside.merge(*left_out);
      with_aside_.insert(id);
      Regroup(fmt::format("job={} goes on without the workers that are too small: {}", ToString(id),
                          *reason));
    } else if (!step.need && with_aside_.empty()) {
      End(id, JobState::kFailed, Failure{{ErrorCode::kResourceExhausted, *reason}});
    }
    return false;
  }

  step.need = need;
  if (has_all_memory_ || (job.narrowing.needs_all_memory && running_stages_ > 0)) return false;
  return (memory_in_use_ + need).least() <= epoch_->tightest.memory_limit;
}

void Scheduler::BeginStage(JobId id, std::uint32_t step) {
  LiveJob& job = jobs_.at(id);
  if (newcomers_.erase(id) > 0) {
    starting_[id] = now_;
    resuming_.insert(id);
  }
  if (!job.run) {
    job.run = std::make_unique<JobRun>(epoch_->ranks, epoch_->cache, ++last_run_, last_stale_task_);
    job.next_checkpoint = now_ + checkpoint_interval_;
    job.steps.tally().NoteStart(epoch_->ranks, now_);
    running_.insert(id);
    NoteSuspicion(id, job);
    effects_.emplace_back(JobStarted{id});
  }
  job.steps.BeginStage(step);
  job.run->BeginStage(step, job.steps[step].stage, job.steps[step].saved);
  ++epoch_->stages_begun;
  Recount(job);
  touched_.push_back(id);
  if (job.narrowing.needs_all_memory) has_all_memory_ = id;

  // What is kept for later jobs gives way.
  if (has_all_memory_ ||
      epoch_->cache.bytes() + memory_in_use_.least() > epoch_->tightest.memory_limit)
    ReleaseUnused({}, /*keeps_cache=*/false);
}

void Scheduler::Recount(LiveJob& job) {
  const algorithms::MemoryNeed memory =
      job.run ? job.steps.memory_in_use() : algorithms::MemoryNeed();
  const std::size_t stages = job.run ? job.steps.running_count() : 0;
  memory_in_use_ = memory_in_use_ - std::exchange(job.memory, memory) + memory;
  running_stages_ = running_stages_ - std::exchange(job.stages, stages) + stages;
  if (running_stages_ == 0) has_all_memory_.reset();
}

std::uint32_t Scheduler::ThreadsFor(const LiveJob& job, const Member& member) const {
  const std::uint32_t threads = ThreadsWithRoom(memory_in_use_, member.hello);
  const auto most = job.narrowing.most_threads.find(member.id);
  return most != job.narrowing.most_threads.end() ? std::min(threads, most->second) : threads;
}

// Each way costs more than the one before. None changes a bit of the result, as narrower batches
// would.
bool Scheduler::Narrow(JobId id, Rank rank, const protocol::TaskFailed& cause) {
  LiveJob& job = jobs_.at(id);
  const Member& starved = epoch_->ranks[rank];
  // Where a worker's own count has said no, so will that of each with no higher limit.
  std::vector<const Member*> affected;
  for (const Member& member : epoch_->ranks.members) {
    if (&member == &starved ||
        (cause.is_over_limit && member.hello.memory_limit <= starved.hello.memory_limit))
      affected.push_back(&member);
  }

  Narrowing& narrowing = job.narrowing;
  std::string way;
  if (const std::uint32_t threads = ThreadsFor(job, starved); job.has_computed && threads > 1) {
    for (const Member* member : affected)
      narrowing.most_threads[member->id] = std::min(threads / 2, ThreadsFor(job, *member));
    way = "with " + Counted(threads / 2, "thread") + " there";
  } else if (epoch_->stages_begun > 1 && !narrowing.needs_all_memory) {
    narrowing.needs_all_memory = true;
    way = "with no other stage beside it";
  } else if (affected.size() < epoch_->ranks.size()) {
    for (const Member* member : affected) narrowing.aside.insert(member->id);
    narrowing.needs_all_memory = false;
    with_aside_.insert(id);
    way = "without " + (affected.size() == 1 ? "that worker" : Counted(affected.size(), "worker"));
  } else {
    return false;
  }

  job.mode = Mode::kHalted;
  Abandon(id, *job.run);
  Regroup(fmt::format("job={} goes on {}, since {}", ToString(id), way, cause.message));
  return true;
}

void Scheduler::Regroup(std::string reason) {
  RegroupWanted wanted{.reason = std::move(reason)};
  for (const JobId id : with_aside_) {
    const std::set<WorkerId>& aside = jobs_.at(id).narrowing.aside;
    wanted.aside.insert(aside.begin(), aside.end());
  }
  effects_.emplace_back(std::move(wanted));
  On(Draining());
}

algorithms::MemoryNeed Scheduler::NeedOf(const JobSteps::Step& step) const {
  return step.stage.estimate.memory.On(epoch_->ranks.size());
}

std::optional<std::string> Scheduler::WhyRefused(const Submitted& job) const {
  if (!epoch_ || !with_aside_.empty()) return std::nullopt;
  for (const StepSpec& step : job.steps) {
    const algorithms::MemoryNeed need = step.stage.estimate.memory;
    std::optional<std::string> reason = WhyNoRoom(need.On(epoch_->ranks.size()), epoch_->tightest);
    if (reason && !TooTightFor(need, epoch_->ranks)) return reason;
  }
  return std::nullopt;
}

std::optional<std::string> Scheduler::WhyStarved() const {
  if (!epoch_) return std::nullopt;
  for (const JobId id : resuming_) {
    const JobSteps& steps = jobs_.at(id).steps;
    for (const std::uint32_t step : steps.ready()) {
      if (!steps[step].need) continue;
      if (auto reason = WhyNoRoom(NeedOf(steps[step]), epoch_->tightest)) return reason;
    }
  }
  return std::nullopt;
}

std::uint64_t Scheduler::memory_to_join() const {
  std::uint64_t bytes = memory_in_use_.least();
  for (const auto& [id, job] : jobs_) {
    for (const std::uint32_t step : job.steps.ready()) {
      if (job.mode != Mode::kEnded)
        bytes = std::max(bytes, job.steps[step].need.value_or(algorithms::MemoryNeed()).least());
    }
  }
  return bytes;
}

}  // namespace edgewise::coordinator
