// Local clustering coefficients, by listing each triangle once (Schank and Wagner 2005). Vertices
// are ordered by degree, and each lists its later neighbours; a triangle is found where one such
// list has a vertex of another. A round borrows some of the lists from their owners.
//
// It costs O(arcs^1.5) at worst.
#pragma once

#include "algorithms/algorithm.h"

namespace edgewise::algorithms::clustering {

Algorithm Clustering(OnHost);
Algorithm Clustering(OnCuda);

}  // namespace edgewise::algorithms::clustering
