// The values that workers keep from one job to the next.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "coordinator/planner/plan.h"

namespace edgewise::coordinator {

// The output of a task that has run.
struct Held {
  DataId data{};
  std::uint64_t bytes = 0;
  protocol::Processor processor{};  // Of a query.
};

// Holds for one epoch. No call takes time in the values that it leaves alone.
class ValueCache {
 public:
  // Each takes a task, and does nothing unless its output is a value with a slot. If it succeeds,
  // the value is on loan until it is returned.
  std::optional<Held> Borrow(const Task& task);
  // Returns whether the output is kept now, and no longer the job's to release.
  bool Keep(const Task& task, Held output);
  void Return(const Value& value);

  // No job will want its values again.
  void Drop(GraphId graph);

  // Forgets the values that are not the last used of their slots, or without `keeps_cache` all; but
  // none that is on loan. Returns what the workers can release.
  std::vector<DataId> Evict(bool keeps_cache);

  // Roughly, on any one worker.
  std::uint64_t bytes() const { return bytes_; }

 private:
  struct Kept {
    Held held;
    std::uint64_t counted_bytes = 0;
    std::uint32_t loans = 0;
    bool is_last_used = false;
  };
  using Entry = std::pair<const Value, Kept>;

  void Lend(Entry& entry);
  void Demote(Entry& entry);

  std::map<Value, Kept> kept_;
  std::unordered_map<std::string, Entry*> last_used_;  // By slot.
  std::set<Value> idle_;                               // Not on loan.
  std::set<Value> spare_;                              // Nor the last used.
  std::uint64_t bytes_ = 0;
};

}  // namespace edgewise::coordinator
