// What is kept of a stage that has not ended.
#pragma once

#include <tuple>

#include "algorithms/partitioned/program.h"
#include "algorithms/subtotal.h"

namespace edgewise::algorithms {

// A stage has one of the two at most.
struct Checkpoint {
  Subtotal sums;
  Snapshot program;

  static auto Fields(auto& self) { return std::tie(self.sums, self.program); }
};

}  // namespace edgewise::algorithms
