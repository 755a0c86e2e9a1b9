// Counts what a batch has reached, on a CPU.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "algorithms/betweenness/terms.h"
#include "algorithms/lanes/tape.h"

namespace edgewise::algorithms::betweenness {

// Adds to `sources`, by vertex, the mass of the batch's other sources that lead to it. Returns, by
// lane, the mass of the other targets that it reaches.
std::array<std::uint32_t, kMaxLanes> CountReach(std::span<const Mass> mass, Batch batch,
                                                const Tape& tape, std::span<std::uint32_t> sources);

}  // namespace edgewise::algorithms::betweenness
