// Membership and the scheduler as one state machine: what one decides is an event for the other.
#pragma once

#include <variant>
#include <vector>

#include "coordinator/membership.h"
#include "coordinator/scheduler/scheduler.h"

namespace edgewise::coordinator {

class Control {
 public:
  using Event = std::variant<Membership::Event, Scheduler::Event>;
  using Effect = std::variant<Membership::Effect, Scheduler::Effect>;

  Control(MembershipConfig config, Duration checkpoint_interval)
      : membership_(std::move(config)), scheduler_(checkpoint_interval) {}

  // Throws, and changes nothing, if a worker that joins is refused.
  std::vector<Effect> Handle(const Event& event, Instant now);

  const Membership& membership() const { return membership_; }
  const Scheduler& scheduler() const { return scheduler_; }

 private:
  void ToMembership(const Membership::Event& event, Instant now, std::vector<Effect>& effects);
  void ToScheduler(const Scheduler::Event& event, Instant now, std::vector<Effect>& effects);

  Membership membership_;
  Scheduler scheduler_;
};

}  // namespace edgewise::coordinator
