// Communities of high modularity, by the Leiden algorithm (Traag, Waltman and van Eck 2019).
//
//   1. Move each vertex to the community where it gains most.
//   2. Refine: within each community, grow parts from single vertices along edges.
//   3. Contract each part to a vertex, which stays in its community, and begin again.
//
// It ends when nothing is left to contract. Each community is then one part, and so connected.
// Refining is greedy, where the paper's is random, and does not ask how well a part is connected.
//
// The first level runs on the shards, and the contracted ones on rank 0; see levels.h. A round is
// one sweep over a level, and costs O(arcs).
#pragma once

#include "algorithms/algorithm.h"

namespace edgewise::algorithms::leiden {

Algorithm Leiden(OnHost);
Algorithm Leiden(OnCuda);

}  // namespace edgewise::algorithms::leiden
