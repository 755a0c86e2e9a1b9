// What the workers' memory limits allow.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "common/text.h"
#include "coordinator/planner/plan.h"

namespace edgewise::coordinator {

// Every worker holds every replica, so this is the one that counts.
inline const protocol::Hello& Tightest(const RankTable& ranks) {
  return std::ranges::min_element(ranks.members, {},
                                  [](const Member& member) { return member.hello.memory_limit; })
      ->hello;
}

// Why a stage can never run on this worker, if it cannot.
inline std::optional<std::string> WhyNoRoom(algorithms::MemoryNeed need,
                                            const protocol::Hello& worker) {
  if (need.least() <= worker.memory_limit) return std::nullopt;
  return fmt::format(
      "the job needs about {} on each worker, but the --memory-limit of {} is {}; raise that{}",
      ByteSize(need.least()), worker.name, ByteSize(worker.memory_limit),
      need.per_thread == 0                ? ", or add workers"
      : need.shared < worker.memory_limit ? ", or lower --batch-width"
                                          : "");
}

// The fewest workers to leave out, so that the rest have room for a stage. None if there are no
// such.
inline std::optional<std::set<WorkerId>> TooTightFor(algorithms::MemoryNeed need,
                                                     const RankTable& ranks) {
  std::vector<std::pair<std::uint64_t, WorkerId>> by_limit;
  by_limit.reserve(ranks.size());
  for (const Member& member : ranks.members)
    by_limit.emplace_back(member.hello.memory_limit, member.id);
  std::ranges::sort(by_limit);

  std::set<WorkerId> left_out;
  for (std::uint32_t rest = ranks.size(); const auto& [limit, worker] : by_limit) {
    if (need.On(rest--).least() <= limit) return left_out;
    left_out.insert(worker);
  }
  return std::nullopt;
}

// How many of a worker's threads each stage may use, while stages that need `all` are running.
inline std::uint32_t ThreadsWithRoom(algorithms::MemoryNeed all, const protocol::Hello& worker) {
  const std::uint64_t limit = worker.host_memory.value_or(worker.memory_limit);
  const std::uint64_t room = limit - std::min(limit, all.shared);
  return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(
      room / std::max<std::uint64_t>(all.per_thread, 1), 1, worker.threads));
}

}  // namespace edgewise::coordinator
