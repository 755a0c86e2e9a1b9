// What the workers have been doing lately, for those who watch. Nothing is decided by it.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "coordinator/rank_table.h"

namespace edgewise::coordinator {

class Activity {
 public:
  static constexpr std::size_t kMostSpans = 20'000;
  static constexpr Duration kMemoryOfDepartures = std::chrono::minutes(5);

  struct Departure {
    Instant time;
    std::string reason;
    bool is_fault = false;
  };

  // A worker that comes back under its name goes on in its lane.
  struct Lane {
    std::uint64_t number = 0;
    protocol::Hello hello;
    std::uint64_t resident_bytes = 0;
    std::uint64_t tasks = 0;  // Of all kinds.
    Duration busy{};          // Summed over its threads.
    std::optional<Departure> departure;
  };

  // One thread's time on one order.
  struct Span {
    std::uint64_t lane = 0;
    JobId job{};
    protocol::Effort effort;
    Instant end;
  };

  void NoteJoined(const Member& member);
  void NoteHeard(WorkerId worker, const protocol::FromWorker& message, Instant now);
  void NoteGone(WorkerId worker, Departure departure);

  // By name.
  const std::map<std::string, Lane>& lanes() const { return lanes_; }
  std::uint64_t workers_lost() const { return workers_lost_; }
  std::uint64_t spans_ever() const { return spans_ever_; }
  // All but the first `count` there ever were, as far as they are kept.
  std::vector<Span> SpansAfter(std::uint64_t count) const;

 private:
  std::map<std::string, Lane> lanes_;
  std::map<WorkerId, std::string> present_;
  std::deque<Span> spans_;
  std::uint64_t lanes_ever_ = 0;
  std::uint64_t spans_ever_ = 0;
  std::uint64_t workers_lost_ = 0;
};

}  // namespace edgewise::coordinator
