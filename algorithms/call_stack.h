// Where an algorithm stands among its stages.
#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "algorithms/plans.h"
#include "algorithms/vocabulary.h"

namespace edgewise::algorithms {

// The algorithm comes first, and the stage that is to run last; those between are staged
// algorithms that were called as stages. All subgraphs here are of the one whole graph.
struct CallStack {
  struct Call {
    Stage stage;
    Bytes state;  // Of a driver.
  };

  std::vector<Call> calls;
  std::uint64_t stages_done = 0;
  double progress = 0;  // Before the stage that is to run.

  // If this is itself staged, it has yet to decide on its first, and nothing is to run for it.
  const Stage& stage() const { return calls.back().stage; }
};

// Takes what the stage gave. Returns the stack with the next one, or the algorithm's own tables.
std::variant<CallStack, Tables> Advance(CallStack stack, const EdgeList& graph, Tables last);

}  // namespace edgewise::algorithms
