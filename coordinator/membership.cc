#include "coordinator/membership.h"

#include <algorithm>
#include <set>
#include <utility>

#include "common/errors.h"
#include "common/match.h"
#include "coordinator/admission.h"

namespace edgewise::coordinator {
namespace {

constexpr int kAttemptsToForm = 3;
constexpr const char* kHasLeft = "it was asked to leave";
constexpr int kTicksToExplainABreak = 2;

// A broken link does not tell who is at fault. But a worker that hears from few is likely to be cut
// off itself, and of the few that it does not hear from, or of all, the last to come is likeliest.
WorkerId Culprit(const std::vector<WorkerId>& proposed, WorkerId witness,
                 const std::vector<Rank>& unheard) {
  if (unheard.empty()) return std::ranges::max(proposed);
  std::vector<WorkerId> suspects;
  if (2 * unheard.size() >= proposed.size()) suspects.push_back(witness);
  if (2 * unheard.size() <= proposed.size()) {
    for (const Rank rank : unheard) suspects.push_back(proposed.at(Raw(rank)));
  }
  return std::ranges::max(suspects);
}

WorkerInfo InfoOf(const protocol::Hello& hello, std::optional<int> rank) {
  return {rank, hello.name, hello.host, hello.device, hello.pid, hello.threads, hello.pci_address};
}

}  // namespace

std::vector<Membership::Effect> Membership::Handle(const Event& event) {
  std::visit([this](const auto& which) { On(which); }, event);
  return std::exchange(effects_, {});
}

void Membership::On(const Joined& event) {
  std::optional<WorkerId> old_self;
  std::set<std::string_view> names;
  for (const auto& [worker, presence] : present_) {
    const protocol::Hello& other = presence.member.hello;
    if (other.incarnation != 0 && other.incarnation == event.hello.incarnation) {
      old_self = worker;
    } else {
      names.insert(other.name);
    }
  }
  const auto is_taken = [&](const std::string& name) { return names.contains(name); };
  Member member{event.worker, event.hello};
  if (member.name().empty()) member.hello.name = FreeName(member.hello, is_taken);
  CheckWelcome(member.hello, config_.version,
               present_.empty() ? nullptr : &present_.begin()->second.member.hello, is_taken);

  if (old_self) Lose(*old_self, "it has connected again");
  present_[member.id] = {member};
  effects_.emplace_back(Admitted{member});
  effects_.emplace_back(Tell{member.id, protocol::Welcome{member.name(), config_.worker_timeout}});
  ChangeEpoch(fmt::format("worker {} joined", member.name()));
}

void Membership::On(const Left& event) {
  if (present_.contains(event.worker)) Lose(event.worker, event.reason);
}

void Membership::On(const Heard& event) {
  const auto found = present_.find(event.worker);
  if (found == present_.end()) return;
  found->second.silence = {};
  Match(
      event.message, [](const protocol::Heartbeat&) {}, [](const protocol::Report&) {},
      [&](const protocol::Leaving&) { OnLeaving(event.worker); },
      [&](const protocol::Offer& offer) { OnOffer(event.worker, offer); },
      [&](const protocol::Confirm& confirm) { OnConfirm(event.worker, confirm); },
      [&](const protocol::GroupBroke& broke) {
        if (broke.epoch == epoch_ && IsInEpoch(event.worker)) OnBroken(event.worker, broke);
      });
}

void Membership::On(const Ticked& event) {
  std::vector<WorkerId> silent;
  bool is_overdue = false;
  for (auto& [worker, presence] : present_) {
    presence.silence += event.elapsed;
    if (presence.silence > config_.worker_timeout) silent.push_back(worker);
    if (presence.leaving_for)
      is_overdue |= (*presence.leaving_for += event.elapsed) > config_.worker_timeout;
  }
  for (const WorkerId worker : silent) {
    if (present_.contains(worker))
      Lose(worker, fmt::format("it was silent for {} s", ToSeconds(config_.worker_timeout)));
  }
  if (is_overdue && ranks() != nullptr) BeginEpoch({"a worker cannot wait any longer to leave"});
  auto* const ready = std::get_if<Ready>(&state_);
  if (ready != nullptr && ready->broken && ++ready->broken->ticks == kTicksToExplainABreak) {
    BeginEpoch({.reason = "a transfer failed; " + ready->broken->account, .is_break = true});
  }
}

void Membership::On(const Drained& /*event*/) {
  const auto* const ready = std::get_if<Ready>(&state_);
  if (ready != nullptr && ready->draining_since) BeginEpoch({*ready->draining_since});
}

void Membership::On(const Closing& /*event*/) {
  is_closing_ = true;
  ChangeEpoch("the coordinator is stopping");
}

void Membership::On(const Regrouping& event) {
  aside_ = event.aside;
  ChangeEpoch(event.reason);
}

void Membership::OnLeaving(WorkerId worker) {
  if (!IsInEpoch(worker)) return Remove(worker, kHasLeft, Then::kExit);
  Presence& presence = present_.at(worker);
  if (!presence.leaving_for) presence.leaving_for = Duration();
  ChangeEpoch(fmt::format("worker {} is leaving", presence.member.name()));
}

void Membership::OnOffer(WorkerId worker, const protocol::Offer& offer) {
  Forming* const forming = FormingWith(worker, offer.epoch);
  if (forming == nullptr || !forming->offered.emplace(worker, offer.address).second) return;
  if (forming->offered.size() < forming->proposed.size()) return;
  protocol::Connect connect{.epoch = epoch_};
  for (const WorkerId member : forming->proposed)
    connect.addresses.push_back(forming->offered.at(member));
  for (const WorkerId member : forming->proposed) effects_.emplace_back(Tell{member, connect});
}

void Membership::OnConfirm(WorkerId worker, const protocol::Confirm& confirm) {
  Forming* const forming = FormingWith(worker, confirm.epoch);
  if (forming == nullptr) return;
  const std::vector<WorkerId>& proposed = forming->proposed;
  const std::uint32_t rank = Raw(confirm.rank);
  if (confirm.size != proposed.size() || rank >= proposed.size() || proposed[rank] != worker) {
    OnBroken(worker,
             {.reason = fmt::format("its communicator says rank {} of {}, which was not proposed",
                                    rank, confirm.size)});
    return;
  }
  forming->confirmed[worker] = confirm.rank;
  if (forming->confirmed.size() == proposed.size()) PublishRanks(*forming);
}

// If the same workers fail to connect again and again, one must go, so that the others get their
// cluster back.
void Membership::OnBroken(WorkerId worker, const protocol::GroupBroke& broke) {
  const std::string account =
      fmt::format("worker {} reports: {}", present_.at(worker).member.name(), broke.reason);
  if (auto* const ready = std::get_if<Ready>(&state_)) {
    if (!ready->broken) ready->broken = {account};
    return;
  }
  const Forming& forming = std::get<Forming>(state_);
  if (!forming.offered.contains(worker)) {
    Lose(worker, "it cannot make a communicator: " + broke.reason, Then::kFail);
  } else if (++failed_attempts_ == kAttemptsToForm) {
    Lose(Culprit(forming.proposed, worker, broke.unheard),
         fmt::format("the workers cannot connect while it is among them; check --interface ({})",
                     account),
         Then::kFail);
  } else {
    BeginEpoch({account});
  }
}

std::vector<WorkerId> Membership::InRankOrder() const {
  std::vector<WorkerId> workers;
  workers.reserve(present_.size());
  for (const auto& [worker, presence] : present_) workers.push_back(worker);
  std::ranges::sort(workers, RanksBefore, [this](WorkerId worker) -> const protocol::Hello& {
    return present_.at(worker).member.hello;
  });
  return workers;
}

bool Membership::IsInEpoch(WorkerId worker) const {
  return Match(
      state_, [](const Waiting&) { return false; },
      [&](const Forming& forming) { return std::ranges::count(forming.proposed, worker) > 0; },
      [&](const Ready& ready) {
        return std::ranges::count(ready.ranks.members, worker, &Member::id) > 0;
      });
}

Membership::Forming* Membership::FormingWith(WorkerId worker, Epoch epoch) {
  return epoch == epoch_ && IsInEpoch(worker) ? std::get_if<Forming>(&state_) : nullptr;
}

void Membership::ChangeEpoch(const std::string& reason) {
  auto* const ready = std::get_if<Ready>(&state_);
  if (ready == nullptr) {
    failed_attempts_ = 0;
    BeginEpoch({reason});
  } else if (!ready->draining_since) {
    ready->draining_since = reason;
    effects_.emplace_back(DrainWanted{reason});
  }
}

void Membership::Remove(WorkerId worker, const std::string& reason, Then then) {
  effects_.emplace_back(Tell{worker, protocol::Dismiss{reason, then}});
  effects_.emplace_back(
      Removed{present_.extract(worker).mapped().member, reason, then != Then::kExit});
}

void Membership::Lose(WorkerId worker, const std::string& reason, Then then) {
  const std::string name = present_.at(worker).member.name();
  const bool is_blameless = present_.at(worker).leaving_for || config_.has_stand_in;
  Remove(worker, reason, then);
  if (!IsInEpoch(worker)) return;
  failed_attempts_ = 0;
  BeginEpoch({fmt::format("worker {} was lost: {}", name, reason),
              is_blameless ? std::nullopt : std::optional(worker)});
}

void Membership::BeginEpoch(const EpochEnd& end) {
  if (ranks() != nullptr) effects_.emplace_back(Retracted{end});
  state_ = Waiting();
  for (const WorkerId worker : InRankOrder()) {
    if (present_.at(worker).leaving_for) Remove(worker, kHasLeft, Then::kExit);
  }
  if (is_closing_ || present_.size() < Quorum()) return;

  std::vector<WorkerId> proposed;
  for (const WorkerId worker : InRankOrder()) {
    if (aside_.contains(worker)) {
      effects_.emplace_back(Tell{worker, protocol::StandAside()});
    } else {
      proposed.push_back(worker);
    }
  }
  if (proposed.empty()) return;

  epoch_ = Next(epoch_);
  const comms::GroupKey key = config_.new_key();
  for (std::uint32_t rank = 0; const WorkerId worker : proposed)
    effects_.emplace_back(
        Tell{worker, protocol::Propose{epoch_, Rank{rank++}, config_.comms, key}});
  state_ = Forming{.proposed = std::move(proposed)};
}

// The table is filled from what the communicators said, not from what was proposed to them.
void Membership::PublishRanks(const Forming& forming) {
  RankTable table{
      .epoch = epoch_, .members = std::vector<Member>(forming.confirmed.size()), .root = Rank{0}};
  for (const auto& [worker, rank] : forming.confirmed) {
    table.members[Raw(rank)] = present_.at(worker).member;
    effects_.emplace_back(Tell{worker, protocol::Publish{epoch_, table.root}});
  }
  effects_.emplace_back(Published{table});
  state_ = Ready{std::move(table)};
  ever_published_ = true;
  failed_attempts_ = 0;
}

const RankTable* Membership::ranks() const {
  const auto* const ready = std::get_if<Ready>(&state_);
  return ready != nullptr ? &ready->ranks : nullptr;
}

ClusterStatus Membership::Status() const {
  ClusterStatus status{.epoch = Raw(epoch_)};
  if (std::holds_alternative<Forming>(state_)) status.state = ClusterState::kForming;
  const RankTable* const table = ranks();
  if (table != nullptr) {
    status.state = ClusterState::kReady;
    status.root = (*table)[table->root].name();
    for (int rank = 0; const Member& member : table->members)
      status.workers.push_back(InfoOf(member.hello, rank++));
  }
  for (const WorkerId worker : InRankOrder()) {
    if (table == nullptr || !IsInEpoch(worker))
      status.workers.push_back(InfoOf(present_.at(worker).member.hello, std::nullopt));
  }
  return status;
}

std::string Membership::WaitingFor() const {
  return Match(
      state_, [](const Ready&) { return std::string(); },
      [](const Forming&) { return std::string("the workers to connect to each other"); },
      [this](const Waiting&) {
        if (present_.size() >= Quorum()) return std::string("a worker with more memory");
        return fmt::format("workers: {} of {} have joined", present_.size(), Quorum());
      });
}

}  // namespace edgewise::coordinator
