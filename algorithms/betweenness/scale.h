// From sums over the chosen sources to scores.
#pragma once

#include <vector>

#include "algorithms/betweenness/request.h"

namespace edgewise::algorithms::betweenness {

// With R a sum over the k sources and all targets, and c = 1 if directed, else 2:
//
//                                                       plain             normalized
//   edge, or vertex with endpoints                      R n / (k c)       R / (k (n-1))
//   inner vertex; j = k - 1 if it is a source, else k   R (n-1) / (j c)   R / (j (n-2))
//
// A partial sum is R / c. Where a divisor is 0, the score is 0.
struct Scale {
  Credit credit = Credit::kEdges;
  Scaling scaling = Scaling::kPlain;
  bool directed = false;
  VertexId vertex_count = 0;
  std::vector<VertexId> sources;  // Ascending.

  std::vector<double> Apply(std::vector<double> sums) const;
};

}  // namespace edgewise::algorithms::betweenness
