// Who has which rank in an epoch, and who is the root. Nothing else works that out.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/ids.h"
#include "protocol/messages.h"

namespace edgewise::coordinator {

struct Member {
  WorkerId id{};
  protocol::Hello hello;  // With the name filled in.

  const std::string& name() const { return hello.name; }
};

// Published once every communicator has confirmed it, and never changed after.
struct RankTable {
  Epoch epoch{};
  std::vector<Member> members;  // By rank.
  Rank root{};                  // The broadcast root: the worker whose communicator says rank 0.

  std::uint32_t size() const { return static_cast<std::uint32_t>(members.size()); }
  const Member& operator[](Rank rank) const { return members[Raw(rank)]; }
};

// Why a table no longer holds.
struct EpochEnd {
  std::string reason;
  std::optional<WorkerId> lost;  // A member whose loss a job may be to blame for.
  bool is_break = false;         // A transfer failed, though all members are there.
};

// The effect of sending a message to a worker.
struct Tell {
  WorkerId worker{};
  protocol::ToWorker message;
};

}  // namespace edgewise::coordinator
