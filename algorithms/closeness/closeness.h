// Closeness (with the correction of Wasserman and Faust 1994) and harmonic centrality, on incoming
// distances. A lane searches against the arcs from one vertex, and so finds its whole score.
//
//   prepared.h   turns the graph round, numbers it in batches, and finishes the scores
//   ../lanes/    measures a batch
//   cuda/        that search on a CUDA device
//
// A batch costs O(arcs x lanes) at worst, and a few times O(arcs) when its vertices lie close.
#pragma once

#include "algorithms/algorithm.h"

namespace edgewise::algorithms::closeness {

Algorithm Closeness();
Algorithm Harmonic();
Algorithm Reach();

}  // namespace edgewise::algorithms::closeness
