// Strong components, in the steps of Slota, Rajamanickam and Madduri (2014). What the likeliest
// pivot both reaches and is reached from is one component, and mostly the giant. A vertex with no
// way in or no way out is one by itself. Rank 0 takes the arcs that are left, for Tarjan's search.
//
// It costs O(arcs). Few arcs are left of a small world, but of a very deep graph all may be.
#pragma once

#include "algorithms/algorithm.h"

namespace edgewise::algorithms::strong_components {

Algorithm StrongComponents(OnHost);
Algorithm StrongComponents(OnCuda);

}  // namespace edgewise::algorithms::strong_components
