// PageRank (Page et al. 1999) by power iteration, with momentum where that helps. Each vertex pulls
// from its neighbours in the order of its arcs, so no sum depends on how the graph was split.
//
// A round is one iteration, and costs O(arcs).
#pragma once

#include "algorithms/algorithm.h"

namespace edgewise::algorithms::pagerank {

Algorithm PageRank(OnHost);
Algorithm PageRank(OnCuda);

}  // namespace edgewise::algorithms::pagerank
