// Removes the trees that hang off a graph, and folds each into the vertex that it hangs from.
// Whatever the weights, a path has no choice in a tree, so trees are scored by counting alone:
// a tree edge carries every source that gets to one end, times every target beyond the other.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "algorithms/betweenness/terms.h"
#include "algorithms/fixed_sums.h"
#include "algorithms/vocabulary.h"

namespace edgewise::algorithms::betweenness {

struct Folding {
  static constexpr EdgeId kNoEdge = ~EdgeId{0};

  // If undirected, both edges are the same. If directed, one may be missing.
  struct Leaf {
    VertexId vertex = 0;
    VertexId parent = 0;
    EdgeId up = kNoEdge;
    EdgeId down = kNoEdge;
  };

  bool directed = false;
  std::vector<Leaf> leaves;  // In the order that they were folded.
  std::vector<Mass> mass;    // By vertex: of itself, and of the trees that were folded into it.
  std::vector<std::uint8_t> is_source;

  // Adds the paths that the searches of the unfolded vertices leave out. `outside` is, for each
  // such vertex, the mass of all the others that lead to it and that it reaches.
  void AddTreePaths(std::vector<Mass> outside, Credit credit, FixedSums& sums) const;
};

// Parallel edges are a cycle, not a tree; but a directed edge and its reverse are a road.
std::vector<Folding::Leaf> PeelLeaves(const EdgeList& graph);

// With the leaves that were peeled off the graph.
Folding FoldTrees(const EdgeList& graph, std::span<const Folding::Leaf> leaves,
                  std::span<const VertexId> sources);

}  // namespace edgewise::algorithms::betweenness
