// Hubs and authorities (Kleinberg 1999): the leading singular vectors of the matrix of the arcs, by
// conjugate gradients.
//
// A round is two products with the matrix, and costs O(arcs).
#pragma once

#include "algorithms/algorithm.h"

namespace edgewise::algorithms::hits {

Algorithm Hits(OnHost);
Algorithm Hits(OnCuda);

}  // namespace edgewise::algorithms::hits
