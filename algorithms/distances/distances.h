// The distances from one source, by label correction. A round follows the arcs of the vertices that
// have come nearer, and tells the owners of their far ends. With weights, it puts off those more
// than a mean arc beyond the nearest, so that few are followed only to be corrected (Davidson et
// al. 2014). In whatever order that happens, it ends at the same distances.
//
// A round costs time in its frontier. There is one for each hop, and with weights a few. That suits
// a small world. Where the rounds turn out thin or wasteful, lone_search.h takes over.
#pragma once

#include "algorithms/algorithm.h"

namespace edgewise::algorithms::distances {

Algorithm Bfs(OnHost);
Algorithm Bfs(OnCuda);
Algorithm Sssp(OnHost);
Algorithm Sssp(OnCuda);

}  // namespace edgewise::algorithms::distances
