#include "coordinator/control.h"

#include <iterator>

#include "common/errors.h"
#include "common/match.h"
#include "coordinator/scheduler/memory.h"

namespace edgewise::coordinator {

std::vector<Control::Effect> Control::Handle(const Event& event, Instant now) {
  std::vector<Effect> effects;
  Match(
      event, [&](const Membership::Event& which) { ToMembership(which, now, effects); },
      [&](const Scheduler::Event& which) { ToScheduler(which, now, effects); });
  if (scheduler_.is_drained()) ToMembership(Membership::Drained(), now, effects);
  return effects;
}

void Control::ToMembership(const Membership::Event& event, Instant now,
                           std::vector<Effect>& effects) {
  if (const auto* const joined = std::get_if<Membership::Joined>(&event)) {
    const std::uint64_t need = scheduler_.memory_to_join();
    if (joined->hello.memory_limit < need) {
      Fail(ErrorCode::kResourceExhausted,
           "the jobs under way need about {} on each worker; raise --memory-limit, or join "
           "when they have ended",
           ByteSize(need));
    }
  }
  const auto schedule = [&](const Scheduler::Event& next) { ToScheduler(next, now, effects); };
  for (const Membership::Effect& effect : membership_.Handle(event)) {
    effects.emplace_back(effect);
    Match(
        effect, [](const auto&) {},
        [&](const Membership::Published& e) { schedule(Scheduler::EpochBegan{e.ranks}); },
        [&](const Membership::DrainWanted&) { schedule(Scheduler::Draining()); },
        [&](const Membership::Retracted& e) { schedule(Scheduler::EpochEnded{e.end}); });
  }
  const auto* const heard = std::get_if<Membership::Heard>(&event);
  if (const auto* const report =
          heard != nullptr ? std::get_if<protocol::Report>(&heard->message) : nullptr)
    schedule(Scheduler::Reported{heard->worker, *report});
}

void Control::ToScheduler(const Scheduler::Event& event, Instant now,
                          std::vector<Effect>& effects) {
  std::vector<Scheduler::Effect> added = scheduler_.Handle(event, now);
  std::optional<Membership::Regrouping> regrouping;
  for (Scheduler::Effect& effect : added) {
    if (const auto* const wanted = std::get_if<Scheduler::RegroupWanted>(&effect))
      regrouping = {wanted->aside, wanted->reason};
    effects.emplace_back(std::move(effect));
  }
  if (regrouping) ToMembership(*regrouping, now, effects);
}

}  // namespace edgewise::coordinator
