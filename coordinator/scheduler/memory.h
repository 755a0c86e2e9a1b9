// What the workers' memory limits allow.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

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

// How many of a worker's threads each stage may use, while stages that need `all` are running.
inline std::uint32_t ThreadsWithRoom(algorithms::MemoryNeed all, const protocol::Hello& worker) {
  const std::uint64_t room = worker.memory_limit - std::min(worker.memory_limit, all.shared);
  return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(
      room / std::max<std::uint64_t>(all.per_thread, 1), 1, worker.threads));
}

}  // namespace edgewise::coordinator
