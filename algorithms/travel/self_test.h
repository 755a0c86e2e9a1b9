// How a device proves itself on radii, decay and demand.
#pragma once

#include <string_view>

#include "algorithms/vocabulary.h"

namespace edgewise::algorithms::travel {

// Compares it with the CPU on every kind of weight, with all such options that the algorithm has.
void SelfTest(std::string_view algorithm, Device& device);

}  // namespace edgewise::algorithms::travel
