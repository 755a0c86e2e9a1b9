// Counts what lies outside each vertex of the core, for the scoring of the trees that hang from it.
#pragma once

#include <cstddef>
#include <vector>

#include "algorithms/betweenness/prepared.h"
#include "algorithms/fixed_sums.h"
#include "algorithms/lanes/tape.h"

namespace edgewise::betweenness {

// In a directed graph only the searches can tell, and they keep count in this many sums, after the
// rows.
inline std::size_t ReachSumCount(const Prepared& prepared) {
  return prepared.folding.directed ? 2 * prepared.core.original.size() : 0;
}

void CountReach(const Prepared& prepared, Batch batch, const Tape& tape, FixedSums& sums);

// By vertex of the whole graph, as Folding::AddTreePaths takes it.
std::vector<Mass> OutsideMasses(const Prepared& prepared, const FixedSums& sums);

}  // namespace edgewise::betweenness
