#include "coordinator/scheduler/value_cache.h"

namespace edgewise::coordinator {

std::optional<Held> ValueCache::Find(const Task& task) {
  const auto found = task.value ? kept_.find(*task.value) : kept_.end();
  if (found == kept_.end()) return std::nullopt;
  last_used_[task.value->slot] = found->second.held.data;
  return found->second.held;
}

bool ValueCache::Keep(const Task& task, Held output) {
  if (!task.value || task.value->slot.empty()) return false;
  if (!kept_.emplace(*task.value, Kept{output, task.site}).second) return false;
  last_used_[task.value->slot] = output.data;
  return true;
}

// What lies on single ranks is spread evenly, so the first stands for all.
std::uint64_t ValueCache::bytes() const {
  std::uint64_t total = 0;
  for (const auto& [value, kept] : kept_) {
    if (kept.site == Site(EveryWorker()) || kept.site == Site(Rank{0})) total += kept.held.bytes;
  }
  return total;
}

std::vector<DataId> ValueCache::Evict(const std::set<DataId>& in_use,
                                      const std::set<GraphId>& dropped, bool keeps_cache) {
  std::vector<DataId> evicted;
  std::erase_if(kept_, [&](const auto& entry) {
    const auto& [value, kept] = entry;
    const DataId data = kept.held.data;
    const auto last = last_used_.find(value.slot);
    const bool is_last = last != last_used_.end() && last->second == data;
    if (in_use.contains(data) || (keeps_cache && is_last && !dropped.contains(value.graph)))
      return false;
    if (is_last) last_used_.erase(last);
    evicted.push_back(data);
    return true;
  });
  return evicted;
}

}  // namespace edgewise::coordinator
