// What the CPU kernels can run with, on this processor.
#pragma once

#include <string>
#include <vector>

namespace edgewise::algorithms {

struct InstructionSets {
  std::vector<std::string> names;  // The first is the best, and the one that is used.
  bool are_wide = false;           // False on an x86 processor without AVX2.
};

InstructionSets UsableInstructionSets();

// Leaves out those that are better than this one, in any case of letters. Call it before any
// kernel has run. Refuses one that is not usable.
void UseInstructionSet(const std::string& name);

}  // namespace edgewise::algorithms
