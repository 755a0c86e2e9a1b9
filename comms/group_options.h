// Transfers run in named groups. On GPUs each has a communicator and options of its own.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "common/bytes.h"

namespace edgewise::comms {

enum class Group : std::uint8_t {
  kReplicate,  // Broadcasts from the root.
  kReduce,     // Sums to the root.
  kExchange,   // From one worker to another.
};

inline constexpr std::array kGroups = {Group::kReplicate, Group::kReduce, Group::kExchange};

constexpr const char* NameOf(Group group) {
  return std::array{"replicate", "reduce", "exchange"}[static_cast<std::size_t>(group)];
}

enum class Net : std::uint8_t { kAny, kInfiniBand, kSocket };

// As NCCL's configuration has them.
struct GroupOptions {
  int cga_cluster_size = 4;
  int min_ctas = 1;
  int max_ctas = 32;
  Net net = Net::kAny;

  bool operator==(const GroupOptions&) const = default;
};

// A group without options is left to NCCL altogether.
class CommsConfig {
 public:
  std::optional<GroupOptions>& operator[](Group group) {
    return groups_[static_cast<std::size_t>(group)];
  }
  const std::optional<GroupOptions>& operator[](Group group) const {
    return groups_[static_cast<std::size_t>(group)];
  }

 private:
  std::array<std::optional<GroupOptions>, kGroups.size()> groups_;
};

// What the members of one epoch have, and nobody else.
struct GroupKey {
  Bytes secret;
  bool seals = false;  // Whether they also encrypt with it.

  static auto Fields(auto& self) { return std::tie(self.secret, self.seals); }
};

}  // namespace edgewise::comms
