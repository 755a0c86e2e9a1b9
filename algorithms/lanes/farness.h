// How far a source is from all that it reaches.
#pragma once

#include <array>
#include <cstdint>

#include "algorithms/lanes/lane_graph.h"

namespace edgewise::algorithms {

enum class Summand : std::uint8_t { kDistance, kReciprocal };

// A vertex that stands for others too, all of which lie behind it.
struct Crowd {
  std::uint32_t targets = 1;  // With itself.
  double beyond = 0;          // The sum of their distances from it.
};

struct Farness {
  // A distance of 0 adds nothing to either kind of sum.
  constexpr void Add(Summand summand, double distance, std::uint32_t vertices = 1) {
    reached += vertices;
    if (distance > 0)
      sum += summand == Summand::kDistance ? vertices * distance : vertices / distance;
  }

  double sum = 0;
  std::uint64_t reached = 0;  // With the source itself.
};

using FarnessByLane = std::array<Farness, kMaxLanes>;

}  // namespace edgewise::algorithms
