#include "algorithms/betweenness/scale.h"

#include <algorithm>

namespace edgewise::algorithms::betweenness {

std::vector<double> Scale::Apply(std::vector<double> sums) const {
  const bool inner = credit == Credit::kInnerVertices;
  const double per_pair = directed ? 1 : 2;
  // Of the vertices whose paths could count for a row, `used` were sources.
  const double eligible = static_cast<double>(vertex_count) - (inner ? 1 : 0);

  for (std::size_t row = 0; row < sums.size(); ++row) {
    const bool own_source = inner && std::ranges::binary_search(sources, row);
    const double used = static_cast<double>(sources.size()) - (own_source ? 1 : 0);
    double& score = sums[row];
    if (scaling == Scaling::kPartialSum) {
      score /= per_pair;
    } else if (used == 0 || eligible < 2) {
      score = 0;
    } else if (scaling == Scaling::kNormalized) {
      score /= used * (eligible - 1);
    } else {
      score = score * (eligible / used) / per_pair;
    }
  }
  return sums;
}

}  // namespace edgewise::algorithms::betweenness
