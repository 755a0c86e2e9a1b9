// Groups sources for searches that end at a horizon.
//
// Such a batch costs the union of its sources' neighbourhoods. So they must lie close by length,
// where those of a whole search need only see the far parts of the graph alike.
#pragma once

#include <vector>

#include "algorithms/lanes/lane_graph.h"

namespace edgewise::algorithms {

// A front sweeps over the graph, and each source that it finds unplaced takes the nearest others
// that are. That leaves no scattered rest. `neighbours` has an arc each way for every edge, and the
// lengths are by edge.
std::vector<VertexId> GroupInPatches(const Csr& neighbours, const LaneLengths& lengths,
                                     std::vector<bool> is_source, std::uint32_t width);

}  // namespace edgewise::algorithms
