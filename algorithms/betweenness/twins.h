// Twins have the same neighbours, apart from each other, and the same mass. Swapping two changes
// nothing, so one is searched from for all, and its flows are then shared out evenly.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "algorithms/betweenness/terms.h"
#include "algorithms/fixed_sums.h"

namespace edgewise::algorithms::betweenness {

// Sets of rows that swapping twins turns into one another.
struct Orbits {
  std::vector<std::uint32_t> rows;
  std::vector<std::uint32_t> sizes;

  // Gives each row the mean of its set.
  void EvenOut(FixedSums& sums) const;
};

// For an undirected graph without lengths. Moves the sources of twins to the first of them.
// `whole_mass` is by vertex of the whole graph: one that has more here is in other blocks too,
// where it has no twin.
Orbits MergeTwins(Remainder& graph, std::span<const Mass> whole_mass, Credit credit);

}  // namespace edgewise::algorithms::betweenness
