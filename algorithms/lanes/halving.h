// Groups sources that see the graph alike: by their hops to a few landmarks.
#pragma once

#include <vector>

#include "algorithms/lanes/lane_graph.h"
#include "algorithms/vocabulary.h"

namespace edgewise::algorithms {

// Halves the sources of each component, again and again, down to runs of `width`. That suits
// sources that are many of all the vertices, and costs O(arcs + sources x log sources) for each
// landmark. `neighbours` has an arc each way for every edge, and `inward` has the arcs turned
// round.
std::vector<VertexId> GroupByHalving(const Csr& neighbours, const Csr& inward,
                                     const std::vector<bool>& is_source, std::uint32_t width);

}  // namespace edgewise::algorithms
