#include "algorithms/lanes/instruction_sets.h"

#include "algorithms/lanes/simd.h"

#include <fmt/ranges.h>
#include <hwy/targets.h>

#include <algorithm>

#include "common/errors.h"
#include "common/text.h"

namespace edgewise::algorithms {

InstructionSets UsableInstructionSets() {
  InstructionSets sets{.are_wide = !HWY_ARCH_X86 || (hwy::SupportedTargets() & HWY_AVX2) != 0};
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets())
    sets.names.emplace_back(target == HWY_AVX3 ? "AVX-512" : hwy::TargetName(target));
  return sets;
}

void UseInstructionSet(const std::string& name) {
  const std::vector<std::string> names = UsableInstructionSets().names;
  const auto chosen = std::ranges::find(names, Lowercase(name), Lowercase);
  if (chosen == names.end()) {
    Reject("EDGEWISE_INSTRUCTION_SET is {}, but this processor has {}", Quoted(name),
           fmt::join(names, ", "));
  }
  // The better a target, the lower its bit.
  hwy::DisableTargets(hwy::SupportedAndGeneratedTargets().at(chosen - names.begin()) - 1);
}

}  // namespace edgewise::algorithms
