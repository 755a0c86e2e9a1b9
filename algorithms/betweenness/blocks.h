// Cuts an undirected graph at its articulation points (Sariyuce et al. 2013). A path enters and
// leaves a block at fixed vertices, so each block is searched alone, and each of its vertices
// stands for all that lies behind it. A bridge is a block of one edge.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "algorithms/betweenness/terms.h"
#include "algorithms/vocabulary.h"

namespace edgewise::algorithms::betweenness {

// `graph` has the vertices of the whole, and gains a copy of one for each further block that it is
// in. `csr` has its arcs, and `outside` the mass of the rest of each vertex's component.
// Returns, by vertex, the paths that pass through it from one block to another.
std::vector<std::uint64_t> SplitIntoBlocks(Remainder& graph, const Csr& csr,
                                           std::span<const Mass> outside);

}  // namespace edgewise::algorithms::betweenness
