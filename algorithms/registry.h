// The algorithms of this build.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "algorithms/algorithm.h"
#include "algorithms/vocabulary.h"

namespace edgewise::algorithms {

std::span<const Algorithm> Algorithms();

// Refuses a name that is not known, and lists those that are.
const Algorithm& FindAlgorithm(std::string_view name);

// Also finds the parts of algorithms. With a device, a partitioned plan is the one compiled for it.
const Algorithm& FindStage(std::string_view name);
const Algorithm& FindStage(std::string_view name, const Device& device);

// None, unless the program defines this function itself, as tests do.
std::vector<Algorithm> MoreAlgorithms();

}  // namespace edgewise::algorithms
