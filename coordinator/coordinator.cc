// The coordinator's own life, and the effects of its state machines.
#include "coordinator/coordinator.h"

#include <algorithm>
#include <random>
#include <utility>

#include "common/digest.h"
#include "common/errors.h"
#include "common/machine.h"
#include "common/match.h"
#include "common/text.h"
#include "common/timing.h"
#include "common/version.h"
#include "protocol/no_answer.h"

namespace edgewise::coordinator {
namespace {

constexpr int kTicksPerTimeout = 10;
constexpr int kLooksPerCheckpoint = 8;
constexpr Duration kLongestBetweenLooks = std::chrono::milliseconds(500);
constexpr Duration kTimeToSave = std::chrono::seconds(10);
constexpr const char* kStopping = "the coordinator is stopping";

// Ids count up from a random place, so that one of another coordinator fetches no job of this one.
JobId AfterAnyOf(JobId last) {
  return last != JobId{} ? last : JobId{std::uint64_t{std::random_device()()} << 16U};
}

MembershipConfig MembershipOf(const CoordinatorConfig& config, Epoch last_epoch) {
  const auto new_key = [seals = config.seals_links] {
    return comms::GroupKey{RandomBytes(32), seals};
  };
  return {Version(), config.min_workers, config.worker_timeout, config.comms, last_epoch,
          new_key,   config.has_stand_in};
}

std::shared_ptr<Steward> PagerOf(const Archive& archive) {
  return archive.scratch_folder().empty() ? nullptr : NewPager(archive.scratch_folder());
}

Archive::Contents ReadOutOfCore(Archive& archive) {
  const Stewardship paged(PagerOf(archive));
  return archive.Read();
}

}  // namespace

Coordinator::Coordinator(const CoordinatorConfig& config, Logger log,
                         const std::shared_ptr<Archive>& archive)
    : Coordinator(config, std::move(log), archive, ReadOutOfCore(*archive)) {}

Coordinator::Coordinator(const CoordinatorConfig& config, Logger log,
                         const std::shared_ptr<Archive>& archive, Archive::Contents contents)
    : config_(config),
      log_(std::move(log)),
      archive_(archive),
      pager_(PagerOf(*archive)),
      control_(MembershipOf(config, contents.last_epoch), config.checkpoint_interval),
      last_graph_(contents.last_graph),
      last_job_(AfterAnyOf(contents.last_job)),
      epoch_(contents.last_epoch) {
  for (const std::string& fault : contents.faults) log_->error("{}", fault);
  for (auto& graph : contents.graphs) graphs_.Put(std::move(graph), Clock::now());
  for (JobRecord& stored : contents.jobs) {
    JobRecord& job = jobs_.Add(std::move(stored));
    job.has_ended() ? jobs_.NoteEnded(job) : Schedule(job);
  }

  const Duration tick = config.worker_timeout / kTicksPerTimeout;
  ticker_ = RunPeriodically(tick, [this, tick] {
    const std::scoped_lock lock(mutex_);
    Raise(Membership::Ticked{tick});
    GiveUpIfDeserted();
  });
  housekeeper_ =
      RunPeriodically(std::clamp<Duration>(config.checkpoint_interval / kLooksPerCheckpoint,
                                           std::chrono::milliseconds(10), kLongestBetweenLooks),
                      [this] { KeepHouse(); });
}

void Coordinator::Stop() {
  std::unique_lock lock(mutex_);
  if (stopped_) return;
  const bool goes_on = archive_->is_durable();
  if (goes_on) {
    Raise(Membership::Closing());
    changed_.wait_for(lock, kTimeToSave,
                      [this] { return control_.membership().ranks() == nullptr; });
  } else if (!archive_->holds_jobs()) {
    WindUp(lock, control_.scheduler().RunningJobs(), kStopping);
  }
  for (const auto& [worker, outbox] : std::exchange(outboxes_, {}))
    outbox(protocol::Dismiss{
        kStopping, goes_on ? protocol::Dismiss::Then::kRejoin : protocol::Dismiss::Then::kExit});
  Raise(Scheduler::EpochEnded{{kStopping}});
  if (!goes_on) Raise(Scheduler::GaveUp{kStopping});
  stopped_ = true;
  changed_.notify_all();

  const std::set<JobId> behind = behind_;
  lock.unlock();
  for (const JobId id : behind) StoreProgress(id);
}

void Coordinator::Schedule(JobRecord& job) {
  const JobWork& work = *job.work;
  const Scheduler::Submitted submitted = work.ToSchedule(job.id);
  const std::vector<std::shared_ptr<const GraphRecord>> graphs = work.bound.Graphs();
  job.last_stored = Clock::now();
  job.status.warning = work.loss;
  if (work.has_begun()) {
    job.status.resumed_from = Scheduler::ProgressOf(submitted);
    const bool has_snapshot = std::ranges::any_of(work.courses, [](const StepCourse& course) {
      return course.checkpoint && !course.checkpoint->program.shared.empty();
    });
    log_->info("job={} goes on from {}", job.status.id,
               has_snapshot ? "a snapshot of its rounds"
                            : fmt::format("{:.0f}%", 100 * *job.status.resumed_from));
  }

  Raise(submitted);
  for (const auto& graph : graphs) {
    if (!graphs_.Holds(*graph)) Raise(Scheduler::GraphDropped{graph->id});
  }
}

std::string Coordinator::TryToStore(std::string_view what,
                                    const std::function<void()>& store) const {
  try {
    store();
    return {};
  } catch (const std::exception&) {
    std::string warning = fmt::format("could not store {}: {}", what, CurrentError().what());
    log_->error("{}", warning);
    return warning;
  }
}

void Coordinator::Raise(const Control::Event& event) {
  if (stopped_) return;
  for (const Control::Effect& effect : control_.Handle(event, Clock::now())) {
    Match(effect, [this](const auto& of_one) {
      Match(of_one, [this](const auto& which) { this->Apply(which); });
    });
  }
}

void Coordinator::Apply(const Tell& tell) {
  const auto outbox = outboxes_.find(tell.worker);
  if (outbox != outboxes_.end()) outbox->second(tell.message);
}

void Coordinator::Apply(const Membership::Admitted& effect) {
  activity_.NoteJoined(effect.member);
  const protocol::Hello& hello = effect.member.hello;
  log_->info("epoch={} worker {} joined: {} on {}, {}", Raw(epoch_), hello.name, hello.device,
             hello.host, Counted(hello.threads, "thread"));
}

void Coordinator::Apply(const Membership::Removed& effect) {
  activity_.NoteGone(effect.member.id, {Clock::now(), effect.reason, effect.is_fault});
  log_->log(effect.is_fault ? spdlog::level::warn : spdlog::level::info,
            "epoch={} worker {} is gone: {}", Raw(epoch_), effect.member.name(), effect.reason);
  last_loss_ = fmt::format("{}: {}", effect.member.name(), effect.reason);
  changed_.notify_all();
}

void Coordinator::Apply(const Membership::Published& effect) {
  const RankTable& ranks = effect.ranks;
  epoch_ = ranks.epoch;
  // So that after a restart, nothing that a frozen worker still has to say can pass for new.
  TryToStore("the epoch", [&] { archive_->NoteEpoch(epoch_); });
  for (std::uint32_t rank = 0; rank < ranks.size(); ++rank) {
    log_->info("epoch={} rank={} is {}{}", Raw(epoch_), rank, ranks.members[rank].name(),
               Rank{rank} == ranks.root ? ", the broadcast root" : "");
  }
  changed_.notify_all();
}

void Coordinator::Apply(const Membership::DrainWanted& effect) {
  log_->info("epoch={} is ending: {}", Raw(epoch_), effect.reason);
}

void Coordinator::Apply(const Membership::Retracted& effect) {
  log_->info("epoch={} is over: {}", Raw(epoch_), effect.end.reason);
  changed_.notify_all();
}

void Coordinator::Apply(const Scheduler::JobStarted& effect) {
  log_->info("job={} epoch={} started", ToString(effect.job), Raw(epoch_));
}

void Coordinator::Apply(const Scheduler::JobEnded& effect) {
  JobRecord& job = jobs_[effect.job];
  job.status = StatusOf(job, effect.status);
  job.status.waiting_for.clear();
  if (effect.failure) job.status.error = job.work->Explain(*effect.failure);
  job.ended = WallClock::now();
  jobs_.NoteEnded(job);
  if (const std::optional<Error>& error = job.status.error) {
    log_->warn("job={} epoch={} failed: {}", ToString(job.id), Raw(epoch_), error->what());
  } else {
    log_->info("job={} epoch={} {}", ToString(job.id), Raw(epoch_),
               effect.status.state == JobState::kDone ? "done" : "cancelled");
  }
  if (job.is_done()) std::ranges::fill(job.work->courses, StepCourse());
  // Without its result, the archive goes on taking it for unfinished, and keeps its checkpoint.
  if (!job.is_done() || !job.lacks_stored_result) StoreEnd(job);
  changed_.notify_all();
}

void Coordinator::Apply(const Scheduler::RegroupWanted& effect) {
  log_->warn("epoch={} {}", Raw(epoch_), effect.reason);
}

void Coordinator::Apply(const Scheduler::ProbeEnded& effect) {
  probe_outcomes_[effect.probe] = effect.outcome;
  changed_.notify_all();
}

void Coordinator::Forget(const GraphRecord& graph) {
  Raise(Scheduler::GraphDropped{graph.id});
  if (graphs_.Holds(graph)) graphs_.Drop(graph);
}

void Coordinator::GiveUpIfDeserted() {
  if (!config_.is_private || epoch_ == Epoch{}) return;
  if (control_.membership().size() == 0 && !awaits_stand_in_) Raise(Scheduler::GaveUp{desertion_});
  if (control_.membership().size() >= config_.min_workers) return;
  std::optional<std::string> reason = control_.scheduler().WhyStarved();
  // Members wait for an epoch only if all of them have been set aside.
  if (control_.membership().size() > 0 &&
      control_.membership().Status().state == ClusterState::kWaiting)
    reason = "the others lack the memory for this job" + DescribeUlimits();
  if (reason)
    Raise(Scheduler::GaveUp{"a worker of the local cluster was lost, and now " + *reason});
}

void Coordinator::CheckRunning() const {
  if (stopped_) throw protocol::NoAnswer(kStopping);
}

}  // namespace edgewise::coordinator
