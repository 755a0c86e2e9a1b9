// How far a batch has gone, for the questions that depend on distance.
#pragma once

#include <cmath>
#include <limits>
#include <span>

#include "algorithms/lanes/lane_graph.h"

namespace edgewise::algorithms {

// In the graph's own lengths, of which it can hold any.
using Radius = long double;

inline constexpr Radius kNoRadius = std::numeric_limits<Radius>::infinity();

// The least distance that is not within it.
template <typename Length>
Length Beyond(Radius radius) {
  if (radius >= kFar<Length>) return kFar<Length>;
  if constexpr (std::is_integral_v<Length>) {
    return static_cast<Length>(static_cast<Length>(radius) + 1);
  } else {
    return std::nextafter(static_cast<Length>(radius), kFar<Length>);
  }
}

// Of the last search. Both go by position, for as many of the first ones as there is room for.
class LaneDistances {
 public:
  virtual ~LaneDistances() = default;

  virtual void FindLanesWithin(Radius radius, std::span<LaneMask> lanes) const = 0;

  // In rows of RowWidth. A lane that has not arrived gets 0.
  virtual void CopyDistances(std::span<double> rows) const = 0;
};

}  // namespace edgewise::algorithms
