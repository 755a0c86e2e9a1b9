#include "coordinator/scheduler/value_cache.h"

#include <utility>

namespace edgewise::coordinator {

std::optional<Held> ValueCache::Borrow(const Task& task) {
  const auto found = task.value ? kept_.find(*task.value) : kept_.end();
  if (found == kept_.end()) return std::nullopt;
  Lend(*found);
  return found->second.held;
}

// What lies on single ranks is spread evenly, so the first stands for all.
bool ValueCache::Keep(const Task& task, Held output) {
  if (!task.value || task.value->slot.empty()) return false;
  const bool counts = task.site == Site(EveryWorker()) || task.site == Site(Rank{0});
  const auto [place, is_new] = kept_.emplace(*task.value, Kept{output, counts ? output.bytes : 0});
  if (!is_new) return false;
  bytes_ += place->second.counted_bytes;
  Lend(*place);
  return true;
}

void ValueCache::Lend(Entry& entry) {
  auto& [value, kept] = entry;
  ++kept.loans;
  idle_.erase(value);
  spare_.erase(value);
  if (const auto last = last_used_.find(value.slot); last != last_used_.end())
    Demote(*last->second);
  last_used_[value.slot] = &entry;
  kept.is_last_used = true;
}

void ValueCache::Demote(Entry& entry) {
  auto& [value, kept] = entry;
  if (!std::exchange(kept.is_last_used, false)) return;
  last_used_.erase(value.slot);
  if (kept.loans == 0) spare_.insert(value);
}

void ValueCache::Return(const Value& value) {
  Kept& kept = kept_.at(value);
  if (--kept.loans > 0) return;
  idle_.insert(value);
  if (!kept.is_last_used) spare_.insert(value);
}

void ValueCache::Drop(GraphId graph) {
  for (auto it = kept_.lower_bound({graph}); it != kept_.end() && it->first.graph == graph; ++it)
    Demote(*it);
}

std::vector<DataId> ValueCache::Evict(bool keeps_cache) {
  if (!keeps_cache) {
    for (const Value& value : idle_) Demote(*kept_.find(value));
  }
  std::vector<DataId> evicted;
  for (const Value& value : std::exchange(spare_, {})) {
    const Kept kept = kept_.extract(value).mapped();
    idle_.erase(value);
    bytes_ -= kept.counted_bytes;
    evicted.push_back(kept.held.data);
  }
  return evicted;
}

}  // namespace edgewise::coordinator
