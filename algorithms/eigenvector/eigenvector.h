// Eigenvector centrality (Bonacich 1972): the leading eigenvector of the arcs that lead in. That of
// an undirected graph is found by conjugate gradients, and else by power iteration.
//
// A round is one product with the matrix, and costs O(arcs).
#pragma once

#include "algorithms/algorithm.h"

namespace edgewise::algorithms::eigenvector {

Algorithm Eigenvector(OnHost);
Algorithm Eigenvector(OnCuda);

}  // namespace edgewise::algorithms::eigenvector
