// Katz centrality (Katz 1953): the walks that end at a vertex, each discounted by its length.
//
// A round adds the walks that are one edge longer, and costs O(arcs).
#pragma once

#include "algorithms/algorithm.h"

namespace edgewise::algorithms::katz {

Algorithm Katz(OnHost);
Algorithm Katz(OnCuda);

}  // namespace edgewise::algorithms::katz
