// Turns the workers that come and go into epochs, each with one agreed table of ranks.
//
// Ranks follow host, device, then name. The order of arrival, addresses and ports play no part.
// A state machine: events in, effects out, and no threads, sockets or clock inside.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "common/clock.h"
#include "coordinator/rank_table.h"
#include "edgewise/cluster.h"

namespace edgewise::coordinator {

struct MembershipConfig {
  std::string version;
  std::uint32_t min_workers =
      1;  // To wait for before the first epoch. Later ones take what is left.
  Duration worker_timeout = std::chrono::seconds(10);
  comms::CommsConfig comms;
  Epoch last_epoch{};                                                           // Before a restart.
  std::function<comms::GroupKey()> new_key = [] { return comms::GroupKey(); };  // For each epoch.
  // The CPU takes over from the last worker, so no job is to be failed for the loss of one.
  bool has_stand_in = false;
};

class Membership {
 public:
  struct Joined {
    WorkerId worker{};  // Higher for a later arrival.
    protocol::Hello hello;
  };
  struct Left {
    WorkerId worker{};
    std::string reason;
  };
  struct Heard {
    WorkerId worker{};
    protocol::FromWorker message;
  };
  // Silence is counted in ticks, so the time that the coordinator itself was stopped does not
  // count.
  struct Ticked {
    Duration elapsed{};
  };
  // The end of the epoch would lose no work.
  struct Drained {};
  // The coordinator is about to stop: this epoch is the last.
  struct Closing {};
  // There is to be a new epoch, in which these workers have no rank.
  struct Regrouping {
    std::set<WorkerId> aside;
    std::string reason;
  };
  using Event = std::variant<Joined, Left, Heard, Ticked, Drained, Closing, Regrouping>;

  struct Admitted {
    Member member;
  };
  struct Removed {
    Member member;
    std::string reason;
    bool is_fault = true;
  };
  struct Published {
    RankTable ranks;
  };
  // A worker wants to come or go. It waits for Drained; or if it is leaving, for the worker
  // timeout.
  struct DrainWanted {
    std::string reason;
  };
  // The published table no longer holds.
  struct Retracted {
    EpochEnd end;
  };
  using Effect = std::variant<Tell, Admitted, Removed, Published, DrainWanted, Retracted>;

  explicit Membership(MembershipConfig config)
      : config_(std::move(config)), epoch_(config_.last_epoch) {}

  // Throws, and changes nothing, if a worker that joins is refused.
  std::vector<Effect> Handle(const Event& event);

  ClusterStatus Status() const;
  std::size_t size() const { return present_.size(); }
  // Null unless ranks are published.
  const RankTable* ranks() const;
  // Why no job can start, if none can.
  std::string WaitingFor() const;

 private:
  using Then = protocol::Dismiss::Then;

  struct Presence {
    Member member;
    Duration silence{};
    std::optional<Duration> leaving_for;
  };

  struct Waiting {};
  struct Forming {
    std::vector<WorkerId> proposed;  // By rank.
    std::map<WorkerId, Bytes> offered;
    std::map<WorkerId, Rank> confirmed;
  };
  // A failed transfer is mostly the first sign of a lost worker. It is held back for a moment, so
  // that the loss, which has a name, can end the epoch instead.
  struct Break {
    std::string account;
    int ticks = 0;
  };
  struct Ready {
    RankTable ranks;
    std::optional<Break> broken;
    std::optional<std::string> draining_since;  // What happened.
  };

  void On(const Joined& event);
  void On(const Left& event);
  void On(const Heard& event);
  void On(const Ticked& event);
  void On(const Drained& event);
  void On(const Closing& event);
  void On(const Regrouping& event);

  void OnLeaving(WorkerId worker);
  void OnOffer(WorkerId worker, const protocol::Offer& offer);
  void OnConfirm(WorkerId worker, const protocol::Confirm& confirm);
  void OnBroken(WorkerId worker, const protocol::GroupBroke& broke);

  std::vector<WorkerId> InRankOrder() const;
  std::uint32_t Quorum() const { return ever_published_ ? 1 : config_.min_workers; }
  bool IsInEpoch(WorkerId worker) const;
  // Null if the group is not forming, or is forming in another epoch or without this worker.
  Forming* FormingWith(WorkerId worker, Epoch epoch);

  // For a change that need not lose any work.
  void ChangeEpoch(const std::string& reason);
  void Remove(WorkerId worker, const std::string& reason, Then then);
  void Lose(WorkerId worker, const std::string& reason, Then then = Then::kRejoin);
  void BeginEpoch(const EpochEnd& end);
  void PublishRanks(const Forming& forming);

  MembershipConfig config_;
  std::map<WorkerId, Presence> present_;
  std::set<WorkerId> aside_;
  std::variant<Waiting, Forming, Ready> state_;
  Epoch epoch_;
  int failed_attempts_ = 0;  // To form a group of the present workers.
  bool ever_published_ = false;
  bool is_closing_ = false;
  std::vector<Effect> effects_;  // Of the event in hand.
};

}  // namespace edgewise::coordinator
