// The part of the scheduler that takes note of what has happened.
#include <algorithm>
#include <utility>

#include "common/errors.h"
#include "common/match.h"
#include "coordinator/scheduler/memory.h"
#include "coordinator/scheduler/scheduler.h"

namespace edgewise::coordinator {
namespace {

constexpr JobId kJobOfProbes{0};
// Links that let a group form, but never carry a job's data, must not keep it trying for ever.
constexpr int kMostBrokenEpochs = 10;

// The spare tasks hide the round trip between one task and the next.
int SlotsOf(const protocol::Hello& worker, protocol::Processor processor) {
  if (processor == protocol::Processor::kGpu) return 2 * worker.gang_size;
  return worker.threads + (worker.threads + 3) / 4;
}

// Dealt in rounds, so that even a small job spreads over all workers.
std::deque<Rank> DealSlots(const RankTable& ranks, protocol::Processor processor) {
  const auto slots_of = [&](const Member& member) { return SlotsOf(member.hello, processor); };
  std::deque<Rank> slots;
  const int most = slots_of(std::ranges::max(ranks.members, {}, slots_of));
  for (int round = 0; round < most; ++round) {
    for (std::uint32_t rank = 0; rank < ranks.size(); ++rank) {
      if (round < slots_of(ranks.members[rank])) slots.push_back(Rank{rank});
    }
  }
  return slots;
}

}  // namespace

std::vector<Scheduler::Effect> Scheduler::Handle(const Event& event, Instant now) {
  now_ = now;
  std::visit([this](const auto& which) { On(which); }, event);
  may_begin_ |= !std::holds_alternative<Reported>(event);
  Proceed();
  return std::exchange(effects_, {});
}

void Scheduler::On(const Submitted& event) {
  const JobSteps& steps =
      jobs_.emplace(event.job, LiveJob{JobSteps(event.steps, event.progress, now_)})
          .first->second.steps;
  for (const GraphId graph : steps.graphs()) ++graphs_[graph].jobs;
  newcomers_.insert(event.job);
  if (steps.are_finished()) End(event.job, JobState::kDone);
}

void Scheduler::On(const Cancelled& event) {
  if (!jobs_.contains(event.job)) return;
  LiveJob& job = jobs_.at(event.job);
  if (!event.failure.empty())
    job.closing_failure = Failure{.cause = {ErrorCode::kUnavailable, event.failure}};
  if (!event.saves_first || !job.is_active()) return Close(event.job);
  job.mode = Mode::kClosing;
  touched_.push_back(event.job);
}

void Scheduler::On(const Reported& event) {
  const protocol::TaskKey& key = event.report.key;
  if (!epoch_ || key.epoch != epoch_->ranks.epoch || !epoch_->rank_of.contains(event.worker))
    return;
  const Rank rank = epoch_->rank_of.at(event.worker);
  if (key.job == kJobOfProbes) return OnProbeReport(rank, event.report);

  // A worker that could not reach somebody also says that the group broke. The task stays open
  // until that ends the epoch.
  const auto* const failed = std::get_if<protocol::TaskFailed>(&event.report.outcome);
  if (failed != nullptr && failed->code == ErrorCode::kUnavailable) return;
  const auto found = jobs_.find(key.job);
  if (found == jobs_.end() || !found->second.run) return;
  LiveJob& job = found->second;
  const StepTask* const running = job.run->FindRunning(key.task);
  const auto* const done = std::get_if<protocol::TaskDone>(&event.report.outcome);
  if (running == nullptr || (done != nullptr && job.run->IsStale(key.task, *done)) ||
      !job.run->Close(key.task, rank))
    return;

  touched_.push_back(key.job);
  const auto& [step, task, processor] = *running;
  if (std::holds_alternative<AnyWorker>(task.site)) {
    epoch_->free_slots[processor].push_back(rank);
    job.diets[processor].served += now_ - job.run->StartOf(key.task);
    --job.diets[processor].slots_held;
  }
  if (task.traits().is_transfer && job.run->FindRunning(key.task) == nullptr)
    epoch_->backlog -= job.run->BytesOf(key.task);
  if (done != nullptr) return OnDone(key.job, key.task, rank, *done);

  if (!job.is_active()) return;
  protocol::TaskFailed cause = *failed;
  if (cause.code != ErrorCode::kInvalidArgument) {
    cause.message = fmt::format("worker {} could not {}: {}", epoch_->ranks[rank].name(),
                                task.traits().phase, cause.message);
  }
  if (job.mode == Mode::kClosing) return Close(key.job);
  if (cause.code == ErrorCode::kResourceExhausted && Narrow(key.job, rank, cause)) return;
  if (cause.is_over_limit)
    cause.message += job.has_computed ? "; raise that, or lower --batch-width" : "; raise that";
  End(key.job, JobState::kFailed, Failure{std::move(cause), step});
}

void Scheduler::OnDone(JobId id, TaskId task_id, Rank rank, protocol::TaskDone done) {
  LiveJob& job = jobs_.at(id);
  const StepTask& running = (*job.run)[task_id];
  job.steps.tally().NoteDone(running, rank, done.progress, now_);
  const std::uint32_t step = running.step;  // Copies, since the run may forget the task.
  const Task task{
      .function = running.task.function, .index = running.task.index, .site = running.task.site};

  const JobRun::Outcome outcome = job.run->Succeed(task_id, done);
  if (outcome == JobRun::Outcome::kGoesOn) return;
  job.suspects.Clear(step, task);
  if (outcome == JobRun::Outcome::kStageIsDone) {
    job.suspects.ClearStage(step);
    job.steps.EndStage(step);
    job.broken_epochs = 0;
    Recount(job);
    resuming_.insert(id);
    may_begin_ = true;
    if (job.steps.are_finished()) End(id, JobState::kDone);
  }
  if (!suspected_.empty()) NoteSuspicion(id, job);
  if (job.mode == Mode::kEnded) return;
  ReleaseSpent(*job.run);
  // The stage no longer holds on to its values.
  if (outcome == JobRun::Outcome::kStageIsDone) ReleaseUnused({});
}

void Scheduler::On(const Saved& event) {
  LiveJob& job = jobs_.at(event.job);
  job.steps[event.step].saved = event.tasks;
  job.broken_epochs = 0;
}

void Scheduler::On(const Advanced& event) {
  jobs_.at(event.job).steps[event.step].next = event.next;
}

void Scheduler::On(const Sized& event) {
  jobs_.at(event.job).steps[event.step].stage.estimate.memory = event.memory;
}

void Scheduler::On(const EpochBegan& event) {
  epoch_ = {.ranks = event.ranks, .tightest = Tightest(event.ranks)};
  for (const protocol::Processor processor : protocol::kProcessors)
    epoch_->free_slots[processor] = DealSlots(event.ranks, processor);
  const std::set<WorkerId> before = std::exchange(last_members_, {});
  int new_workers = 0;
  for (std::uint32_t rank = 0; const Member& member : event.ranks.members) {
    epoch_->rank_of[member.id] = Rank{rank++};
    last_members_.insert(member.id);
    new_workers += before.contains(member.id) ? 0 : 1;
  }
  for (const JobId id : resuming_) jobs_.at(id).suspects.NoteNewWorkers(new_workers);
}

void Scheduler::On(const Draining& /*event*/) {
  if (epoch_) epoch_->is_draining = true;
  TouchAllThatRun();
}

void Scheduler::On(const Ticked& /*event*/) {
  for (const JobId id : running_) {
    if (now_ >= jobs_.at(id).next_checkpoint) touched_.push_back(id);
  }
}

void Scheduler::On(const EpochEnded& event) {
  if (!epoch_) return;
  for (const auto& [probe, bytes] : epoch_->probes)
    effects_.emplace_back(
        ProbeEnded{probe, protocol::TaskFailed{ErrorCode::kUnavailable, event.end.reason}});
  suspected_.clear();
  for (const JobId id : std::exchange(running_, {})) {
    LiveJob& job = jobs_.at(id);
    const std::optional<Failure> verdict =
        job.mode == Mode::kWorking ? Judge(job, event.end) : std::nullopt;
    job.run.reset();
    for (Diet& diet : job.diets.each) diet.slots_held = 0;
    job.has_computed = false;
    job.steps.EndEpoch(now_);
    if (job.mode == Mode::kHalted) job.mode = Mode::kWorking;
    Recount(job);
    resuming_.insert(id);
    touched_.push_back(id);
    if (verdict) End(id, JobState::kFailed, verdict);
  }
  last_stale_task_ = {};
  epoch_.reset();
}

// Whether the job is to blame for the end of the epoch, once too often.
std::optional<Scheduler::Failure> Scheduler::Judge(LiveJob& job, const EpochEnd& end) const {
  if (end.lost) {
    for (const TaskId id : job.run->TasksRunningOn(epoch_->rank_of.at(*end.lost))) {
      const auto& [step, task, processor] = (*job.run)[id];
      const std::optional<int> losses = job.suspects.Blame(step, task, epoch_->ranks.size());
      if (!losses) continue;
      return Failure{{ErrorCode::kResourceExhausted,
                      fmt::format("{} workers were lost while they ran one {} task of this job, "
                                  "perhaps for lack of memory; see their logs, and set "
                                  "--memory-limit (the last time, {})",
                                  *losses, task.traits().name, end.reason)}};
    }
  } else if (end.is_break && job.run->has_open_orders() &&
             ++job.broken_epochs == kMostBrokenEpochs) {
    return Failure{{ErrorCode::kUnavailable,
                    fmt::format("the links between the workers failed {} times in a row; try "
                                "`edgewise bench-comms` (the last time, {})",
                                kMostBrokenEpochs, end.reason)}};
  }
  return std::nullopt;
}

void Scheduler::On(const GaveUp& event) {
  for (const auto& [id, job] : jobs_)
    End(id, JobState::kFailed, Failure{{ErrorCode::kUnavailable, event.reason}});
}

void Scheduler::On(const GraphDropped& event) {
  if (const auto use = graphs_.find(event.graph); use != graphs_.end()) {
    use->second.is_dropped = true;
  } else if (epoch_) {
    epoch_->cache.Drop(event.graph);
    ReleaseUnused({});
  }
}

void Scheduler::On(const Probed& event) {
  epoch_->backlog += epoch_->probes[event.probe] = event.measure.bytes;
  TellAll(protocol::Order{{epoch_->ranks.epoch, kJobOfProbes, event.probe},
                          event.measure,
                          ++epoch_->sequence,
                          epoch_->backlog});
}

void Scheduler::OnProbeReport(Rank rank, const protocol::Report& report) {
  const bool is_news =
      rank == epoch_->ranks.root || std::holds_alternative<protocol::TaskFailed>(report.outcome);
  if (!is_news || !epoch_->probes.contains(report.key.task)) return;
  epoch_->backlog -= epoch_->probes.extract(report.key.task).mapped();
  effects_.emplace_back(ProbeEnded{report.key.task, report.outcome});
}

}  // namespace edgewise::coordinator
