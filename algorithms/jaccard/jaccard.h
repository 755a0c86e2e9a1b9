// The Jaccard similarity of pairs of vertices: their common neighbours, over all that either has.
// The owner of the one with more neighbours borrows the list of the other.
//
// A pair costs about as much as the lesser of its degrees.
#pragma once

#include "algorithms/algorithm.h"

namespace edgewise::algorithms::jaccard {

Algorithm Jaccard(OnHost);
Algorithm Jaccard(OnCuda);

}  // namespace edgewise::algorithms::jaccard
