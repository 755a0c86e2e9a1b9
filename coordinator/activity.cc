#include "coordinator/activity.h"

#include <algorithm>
#include <utility>

namespace edgewise::coordinator {

void Activity::NoteJoined(const Member& member) {
  Lane& lane = lanes_.try_emplace(member.name(), Lane{.number = ++lanes_ever_}).first->second;
  lane.hello = member.hello;
  lane.departure.reset();
  present_[member.id] = member.name();
}

void Activity::NoteHeard(WorkerId worker, const protocol::FromWorker& message, Instant now) {
  if (!present_.contains(worker)) return;
  Lane& lane = lanes_.at(present_.at(worker));
  if (const auto* const beat = std::get_if<protocol::Heartbeat>(&message))
    lane.resident_bytes = beat->resident_bytes;
  const auto* const report = std::get_if<protocol::Report>(&message);
  if (report == nullptr || report->effort.function >= protocol::kFunctions.size()) return;
  ++lane.tasks;
  if (report->effort.time <= Duration()) return;
  lane.busy += report->effort.time;
  if (spans_.size() == kMostSpans) spans_.pop_front();
  spans_.push_back({lane.number, report->key.job, report->effort, now});
  ++spans_ever_;
}

void Activity::NoteGone(WorkerId worker, Departure departure) {
  if (!present_.contains(worker)) return;
  std::erase_if(lanes_, [&](const auto& entry) {
    const std::optional<Departure>& earlier = entry.second.departure;
    return earlier && departure.time - earlier->time > kMemoryOfDepartures;
  });
  workers_lost_ += departure.is_fault ? 1 : 0;
  lanes_.at(present_.extract(worker).mapped()).departure = std::move(departure);
}

std::vector<Activity::Span> Activity::SpansAfter(std::uint64_t count) const {
  const std::uint64_t wanted = spans_ever_ - std::min(count, spans_ever_);
  return {spans_.end() - static_cast<std::ptrdiff_t>(std::min(wanted, spans_.size())),
          spans_.end()};
}

}  // namespace edgewise::coordinator
