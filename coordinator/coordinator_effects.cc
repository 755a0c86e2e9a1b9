// The half of the coordinator that runs the state machines: carries out their effects, passes those
// of one to the other as events, and logs what happened.
#include "common/match.h"
#include "common/text.h"
#include "coordinator/coordinator.h"

namespace edgewise {

void Coordinator::Raise(Event event) {
  if (stopped_) return;
  const auto apply = [this](const auto& effects) {
    for (const auto& effect : effects)
      std::visit([this](const auto& which) { this->Apply(which); }, effect);
  };
  for (raised_.push_back(std::move(event)); !raised_.empty();) {
    const Event next = std::move(raised_.front());
    raised_.pop_front();
    Match(
        next, [&](const Membership::Event& which) { apply(membership_.Handle(which)); },
        [&](const Scheduler::Event& which) { apply(scheduler_.Handle(which, Clock::now())); });
    if (raised_.empty() && busy_ != scheduler_.busy()) {
      busy_ = !busy_;
      raised_.emplace_back(Membership::BusyChanged{busy_});
    }
  }
}

void Coordinator::Apply(const Tell& tell) {
  const auto outbox = outboxes_.find(tell.worker);
  if (outbox != outboxes_.end()) outbox->second(tell.message);
}

void Coordinator::Apply(const Membership::Admitted& effect) {
  const Hello& hello = effect.member.hello;
  log_->info("epoch={} worker {} joined: {} on {}, {}", Raw(epoch_), hello.name, hello.device,
             hello.host, Counted(hello.threads, "thread"));
}

void Coordinator::Apply(const Membership::Removed& effect) {
  log_->warn("epoch={} worker {} is gone: {}", Raw(epoch_), effect.member.name(), effect.reason);
}

void Coordinator::Apply(const Membership::Published& effect) {
  const RankTable& ranks = effect.ranks;
  epoch_ = ranks.epoch;
  for (std::uint32_t rank = 0; rank < ranks.size(); ++rank) {
    log_->info("epoch={} rank={} is {}{}", Raw(epoch_), rank, ranks.members[rank].name(),
               Rank{rank} == ranks.root ? ", the broadcast root" : "");
  }
  raised_.emplace_back(Scheduler::EpochBegan{ranks});
  changed_.notify_all();
}

void Coordinator::Apply(const Membership::Retracted& effect) {
  log_->info("epoch={} is over: {}", Raw(epoch_), effect.reason);
  raised_.emplace_back(Scheduler::EpochEnded{effect.reason});
}

void Coordinator::Apply(const Scheduler::JobStarted& effect) {
  log_->info("job={} epoch={} started", ToString(effect.job), Raw(epoch_));
}

void Coordinator::Apply(const Scheduler::JobEnded& effect) {
  JobRecord& job = jobs_[effect.job];
  job.NoteEnd(effect);
  if (const std::optional<Error>& error = job.final_status->error) {
    log_->warn("job={} epoch={} failed: {}", ToString(job.id), Raw(epoch_), error->what());
  } else {
    log_->info("job={} epoch={} {}", ToString(job.id), Raw(epoch_),
               effect.status.state == JobState::kDone ? "done" : "cancelled");
  }
  changed_.notify_all();
}

}  // namespace edgewise
