#include "algorithms/betweenness/scale.h"

#include <algorithm>

namespace edgewise::algorithms::betweenness {

std::vector<double> Scale::Apply(const FixedSums& sums, std::size_t row_count) const {
  const bool inner = credit == Credit::kInnerVertices;
  const double per_pair = directed ? 1 : 2;
  // Of the vertices whose paths could count for a row, `used` were sources.
  const double eligible = static_cast<double>(vertex_count) - (inner ? 1 : 0);

  std::vector<double> scores(row_count);
  for (std::size_t row = 0; row < scores.size(); ++row) {
    const bool own_source = inner && std::ranges::binary_search(sources, row);
    const double used = static_cast<double>(sources.size()) - (own_source ? 1 : 0);
    if (scaling == Scaling::kPartialSum) {
      scores[row] = sums[row] / per_pair;
    } else if (used == 0 || eligible < 2) {
      scores[row] = 0;
    } else if (scaling == Scaling::kNormalized) {
      scores[row] = sums[row] / (used * (eligible - 1));
    } else {
      scores[row] = sums[row] * (eligible / used) / per_pair;
    }
  }
  return scores;
}

}  // namespace edgewise::algorithms::betweenness
