#include "coordinator/scheduler/value_cache.h"

#include <utility>

namespace edgewise::coordinator {

std::optional<Held> ValueCache::Find(const Task& task) {
  const auto found = task.value ? kept_.find(*task.value) : kept_.end();
  if (found == kept_.end()) return std::nullopt;
  Use(found->first.slot, found->second);
  return found->second.held;
}

bool ValueCache::Keep(const Task& task, Held output) {
  if (!task.value || task.value->slot.empty()) return false;
  const auto [place, is_new] = kept_.emplace(*task.value, Kept{output, task.site});
  if (is_new) Use(place->first.slot, place->second);
  return is_new;
}

void ValueCache::Use(const std::string& slot, Kept& kept) {
  if (Kept* const before = std::exchange(last_used_[slot], &kept)) before->is_last_used = false;
  kept.is_last_used = true;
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
    if ((keeps_cache && kept.is_last_used && !dropped.contains(value.graph)) ||
        in_use.contains(data))
      return false;
    if (kept.is_last_used) last_used_.erase(value.slot);
    evicted.push_back(data);
    return true;
  });
  return evicted;
}

}  // namespace edgewise::coordinator
