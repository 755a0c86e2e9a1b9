// Chooses between the two compilations of a file named NAME.thrust.cc.
#pragma once

#include "algorithms/vocabulary.h"
#include "common/features.h"

namespace edgewise::algorithms {

// Calls `action` with the tag for this device.
decltype(auto) WithSystemOf(const Device& device, const auto& action) {
  if constexpr (kWithCuda) {
    if (device.info().cuda_index) return action(OnCuda());
  }
  return action(OnHost());
}

}  // namespace edgewise::algorithms
