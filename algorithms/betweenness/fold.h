// Scores the trees that hang off an undirected graph in closed form, and folds each into the vertex
// that it hangs from. Whatever the weights, a path into or out of a tree has no choice.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "algorithms/betweenness/request.h"
#include "graph/csr.h"

namespace edgewise::betweenness {

// What a vertex stands for: itself, and the tree that was folded into it.
struct Mass {
  std::uint32_t sources = 0;
  std::uint32_t targets = 1;
};

// Ordered pairs of a source and a target whose paths all count for one edge or vertex.
struct KnownPairs {
  std::uint64_t row = 0;
  std::uint64_t pairs = 0;
};

struct Folding {
  std::vector<Mass> mass;    // By vertex.
  std::vector<bool> folded;  // By vertex.
  std::vector<KnownPairs> known;
  // What is left to credit, on the paths between the vertices that remain.
  Credit credit = Credit::kEdges;
};

// Every vertex stands for itself.
Folding FoldNothing(VertexId vertex_count, std::span<const VertexId> sources, Credit credit);

// `neighbours` has an arc each way for every edge. Two parallel edges are a cycle, not a tree.
Folding FoldTrees(const Csr& neighbours, std::span<const VertexId> sources, Credit credit);

}  // namespace edgewise::betweenness
