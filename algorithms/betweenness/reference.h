// Brandes's algorithm as in the textbook, a source at a time, to check the tuned kernel against.
// It shares no search, folding or arithmetic with that kernel.
#pragma once

#include <span>
#include <vector>

#include "algorithms/betweenness/request.h"
#include "algorithms/vocabulary.h"

namespace edgewise::algorithms::betweenness {

// The sums over `sources` and all targets, by edge or by vertex, before any scaling.
// Counts paths in long double, which on x86-64 holds up to 1e4932.
std::vector<double> ReferenceSums(const EdgeList& graph, std::span<const VertexId> sources,
                                  Credit credit, double tie_tolerance);

}  // namespace edgewise::algorithms::betweenness
