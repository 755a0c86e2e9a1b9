// Local clustering coefficients. Without weights they follow from ../triangles/listing.h. With
// them, a triangle counts as the geometric mean of its weights (Onnela et al. 2005; if directed,
// Fagiolo 2007), and each of its corners finds it for itself.
//
// Either costs O(arcs^1.5) at worst.
#pragma once

#include "algorithms/algorithm.h"

namespace edgewise::algorithms::clustering {

Algorithm Clustering(OnHost);
Algorithm Clustering(OnCuda);

}  // namespace edgewise::algorithms::clustering
