// Weak components. Each worker joins what its own arcs connect, by union-find; then the workers
// join their sets by hooking and shortcutting, as in FastSV (Zhang, Azad and Hu 2020).
//
// The first round costs O(arcs). About log(vertices) more follow, of O(vertices) each.
#pragma once

#include "algorithms/algorithm.h"

namespace edgewise::algorithms::components {

Algorithm Components(OnHost);
Algorithm Components(OnCuda);

}  // namespace edgewise::algorithms::components
