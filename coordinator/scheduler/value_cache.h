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
};

// Holds for one epoch.
class ValueCache {
 public:
  // Each takes a task, and does nothing unless its output is a value with a slot.
  std::optional<Held> Find(const Task& task);
  // Returns whether the output is kept now, and no longer the job's to release.
  bool Keep(const Task& task, Held output);

  // Forgets the values that are not the last used of their slots, and all that belongs to `dropped`
  // graphs, or without `keeps_cache` all; but nothing that is `in_use`. Returns what the workers
  // can release.
  std::vector<DataId> Evict(const std::set<DataId>& in_use, const std::set<GraphId>& dropped,
                            bool keeps_cache);

  // Roughly, on any one worker.
  std::uint64_t bytes() const;

 private:
  struct Kept {
    Held held;
    Site site;
    bool is_last_used = false;
  };

  void Use(const std::string& slot, Kept& kept);

  std::map<Value, Kept> kept_;
  std::unordered_map<std::string, Kept*> last_used_;  // By slot.
};

}  // namespace edgewise::coordinator
