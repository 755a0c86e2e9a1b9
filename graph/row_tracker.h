// Follows the rows of the input as their repeats are merged.
#pragma once

#include <numeric>
#include <span>
#include <vector>

#include "graph/kept_input.h"
#include "graph/weights.h"

namespace edgewise::graph {

class RowTracker {
 public:
  std::uint32_t size() const { return static_cast<std::uint32_t>(edge_.size()); }

  void Add(EdgeId edge, const std::optional<Decimal>& weight) {
    edge_.push_back(edge);
    if (weight) weight_.push_back(*weight);
  }

  // One round of merges among so many edges: each Merge, and then CloseGaps.
  void BeginMerges(std::size_t edge_count) {
    became_.resize(edge_count);
    std::iota(became_.begin(), became_.end(), 0);
  }
  void Merge(EdgeId first, EdgeId repeat) { became_[repeat] = first; }
  void CloseGaps() {
    for (EdgeId edge = 0, count = 0; edge < became_.size(); ++edge)
      became_[edge] = became_[edge] == edge ? count++ : became_[became_[edge]];
    for (EdgeId& edge : edge_) edge = became_[edge];
  }

  // By row. `kept` has the weight of each edge, or is empty if all rows count.
  std::vector<RowEdge> Finish(std::span<const Decimal> kept) const {
    std::vector<RowEdge> rows(edge_.size());
    for (std::size_t row = 0; const EdgeId edge : edge_) {
      const bool differs =
          !kept.empty() && (kept[edge] < weight_[row] || weight_[row] < kept[edge]);
      rows[row++].bits = edge | (differs ? RowEdge::kOutweighed : 0);
    }
    return rows;
  }

 private:
  std::vector<EdgeId> edge_;     // By row.
  std::vector<Decimal> weight_;  // By row.
  std::vector<EdgeId> became_;   // By edge.
};

}  // namespace edgewise::graph
