// The strong components of a graph that one thread holds, by Tarjan (1972), in O(arcs).
#pragma once

#include <vector>

#include "algorithms/vocabulary.h"

namespace edgewise::algorithms::strong_components {

// By vertex: a member of its component, which is the same for all.
std::vector<VertexId> Tarjan(const Csr& csr);

}  // namespace edgewise::algorithms::strong_components
