// The components of a graph after each of some removals, found by putting the edges back.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "algorithms/vocabulary.h"

namespace edgewise::algorithms::girvan_newman {

// Level i is the graph after i removals. It costs O(edges log vertices) in all.
class Dendrogram {
 public:
  // `left` are the edges that were never removed.
  Dendrogram(const EdgeList& graph, std::span<const EdgeId> left, std::span<const EdgeId> removed);

  // By level. The modularity is that of the components in the whole graph, without weights.
  const std::vector<std::int64_t>& counts() const { return counts_; }
  const std::vector<double>& modularities() const { return modularities_; }

  // By vertex, numbered from 0 in their order.
  std::vector<VertexId> CommunitiesAt(std::size_t level) const;

 private:
  VertexId RootAt(VertexId v, std::int64_t level) const;
  // The last at which its ends are in one component.
  std::int64_t LastTogether(Edge edge) const;

  // A union-find that keeps its past: the smaller set hangs from the larger.
  std::vector<VertexId> parent_;
  std::vector<std::int64_t> until_;  // The last level at which it does; -1 for a root.
  std::vector<std::int64_t> counts_;
  std::vector<double> modularities_;
};

}  // namespace edgewise::algorithms::girvan_newman
