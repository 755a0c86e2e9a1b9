// The sums over some of a stage's tasks, together with which those are.
#pragma once

#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

#include "algorithms/fixed_sums.h"

namespace edgewise::algorithms {

// By task: 1 if it is in the set. An empty one has none.
using TaskSet = std::vector<std::uint8_t>;

// No task can get into it twice, so nothing that is repeated, late or stale can change a result.
struct Subtotal {
  // From what ranks have added up: how often each task is in the sums, and their limbs.
  static Subtotal Of(std::span<const std::uint64_t> times, std::span<const std::uint64_t> limbs);

  // Throws, and changes nothing, if a task is in both.
  void Add(const Subtotal& other);
  // Throws unless every task is in.
  FixedSums Complete() &&;

  TaskSet tasks;
  FixedSums sums;

  static auto Fields(auto& self) { return std::tie(self.tasks, self.sums); }
};

}  // namespace edgewise::algorithms
