// The edges at each vertex, or the sum of their weights. One round, of O(vertices) without weights.
#pragma once

#include "algorithms/algorithm.h"

namespace edgewise::algorithms::degree {

Algorithm Degree(OnHost);
Algorithm Degree(OnCuda);

}  // namespace edgewise::algorithms::degree
