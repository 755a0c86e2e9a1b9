#include "coordinator/scheduler/job_tally.h"

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "device/device.h"

namespace edgewise::coordinator {

void JobTally::Stopwatch::Start(std::size_t count, Instant now) {
  if (open == 0) since = now;
  open += count;
}

void JobTally::Stopwatch::Stop(std::size_t count, Instant now) {
  if (open > 0) total += now - std::exchange(since, now);
  open -= count;
}

JobTally::JobTally(const std::vector<StepSpec>& steps, Instant submitted) {
  for (const StepSpec& step : steps) steps_.push_back({.name = step.name});
  queued_.Start(1, submitted);
}

void JobTally::NoteStart(const RankTable& ranks, Instant now) {
  queued_.Stop(1, now);
  status_.state = JobState::kRunning;
  status_.root = ranks[ranks.root].name();
  has_gpus_ = device::DeviceKind(ranks[ranks.root].hello.device) == "cuda";
  std::map<std::string, std::uint32_t> known;
  for (std::uint32_t i = 0; const WorkerShare& share : shares_) known[share.name] = i++;
  share_of_.clear();
  for (int rank = 0; const Member& member : ranks.members) {
    const auto [place, is_new] = known.try_emplace(member.name(), shares_.size());
    if (is_new) shares_.push_back({.name = member.name()});
    shares_[place->second].rank = rank++;
    share_of_.push_back(place->second);
  }
}

void JobTally::NoteStage(std::uint32_t step, const StageSpec& stage,
                         const algorithms::TaskSet& saved) {
  Step& own = steps_[step];
  own.stage = stage.algorithm;
  own.tasks.resize(stage.WorkCount(std::max(static_cast<std::uint32_t>(share_of_.size()), 1U)));
  own.done = std::ranges::count(saved, 1);
  own.progress_before = stage.progress_before;
  own.progress_after = stage.progress_after;
}

JobTally::Stopwatch& JobTally::PhaseOf(const Task& task) {
  for (auto& [name, phase] : phases_) {
    if (name == task.traits().phase) return phase;
  }
  return phases_.emplace_back(task.traits().phase, Stopwatch()).second;
}

std::uint32_t JobTally::StageShareOf(const StepTask& work) {
  const bool is_for_gpus = work.processor == protocol::Processor::kGpu ||
                           work.task.function == protocol::Function::kRounds;
  const std::string_view ran_on = !has_gpus_ ? "cpu" : is_for_gpus ? "cuda" : "host";
  Step& own = steps_[work.step];
  for (const std::uint32_t i : own.shares) {
    if (status_.stages[i].stage == own.stage && status_.stages[i].ran_on == ran_on) return i;
  }
  status_.stages.push_back({own.name, own.stage, std::string(ran_on)});
  return own.shares.emplace_back(status_.stages.size() - 1);
}

void JobTally::NoteIssued(const StepTask& issued, std::size_t orders, Instant now) {
  const Task& task = issued.task;
  PhaseOf(task).Start(orders, now);
  const bool is_on_all = std::holds_alternative<EveryWorker>(task.site);
  if (!task.traits().is_work || (is_on_all && task.index > 0)) return;
  for (Work& work : std::span(steps_[issued.step].tasks).subspan(task.index, orders)) {
    if (std::exchange(work.was_issued, true)) ++status_.retried_tasks;
  }
}

void JobTally::NoteDone(const StepTask& done, Rank rank, double progress, Instant now) {
  const Task& task = done.task;
  PhaseOf(task).Stop(1, now);
  if (!task.traits().is_work) return;
  Step& own = steps_[done.step];
  if (progress < 1) {
    own.estimate = std::max(own.estimate, progress);
    return;
  }
  const bool is_on_all = std::holds_alternative<EveryWorker>(task.site);
  Work& work = own.tasks[is_on_all ? Raw(rank) : task.index];
  work.done_by = share_of_[Raw(rank)];
  work.done_in = StageShareOf(done);
  ++shares_[*work.done_by].tasks;
  ++status_.stages[work.done_in].tasks;
  ++own.done;
}

void JobTally::NoteStageEnded(std::uint32_t step, bool is_last) {
  Step& own = steps_[step];
  status_.tasks += own.tasks.size();
  own = {.name = std::move(own.name),
         .shares = std::move(own.shares),
         .progress_before = is_last ? 1 : own.progress_after};
}

void JobTally::NoteLoss(std::uint32_t step, const algorithms::TaskSet& saved) {
  Step& own = steps_[step];
  own.estimate = 0;
  for (std::size_t i = 0; i < own.tasks.size(); ++i) {
    if (!own.tasks[i].done_by || (!saved.empty() && saved[i] != 0)) continue;
    --shares_[*std::exchange(own.tasks[i].done_by, std::nullopt)].tasks;
    --status_.stages[own.tasks[i].done_in].tasks;
    --own.done;
  }
}

void JobTally::NoteEpochEnded(Instant now) {
  queued_.Start(1, now);
  status_.state = JobState::kQueued;
  for (auto& [name, phase] : phases_) phase.Stop(phase.open, now);
}

JobStatus JobTally::Status(Instant now) const {
  JobStatus status = status_;
  std::erase_if(status.stages, [](const StageShare& share) { return share.tasks == 0; });
  for (const Step& step : steps_) {
    status.tasks += step.tasks.size();
    status.progress += step.progress_before;
    if (step.tasks.empty()) continue;
    const double share = static_cast<double>(step.done) / static_cast<double>(step.tasks.size());
    status.progress +=
        std::max(step.estimate, share) * (step.progress_after - step.progress_before);
  }
  status.progress = steps_.empty() ? 1 : status.progress / static_cast<double>(steps_.size());
  std::vector<WorkerShare> others = shares_;
  for (const std::uint32_t share : share_of_)
    status.workers.push_back(std::exchange(others[share], {}));
  for (const WorkerShare& share : others) {
    if (share.tasks > 0) status.workers.push_back(share);
  }
  status.phases.push_back({"queued", queued_.Seconds(now)});
  for (const auto& [name, phase] : phases_)
    status.phases.push_back({std::string(name), phase.Seconds(now)});
  return status;
}

}  // namespace edgewise::coordinator
