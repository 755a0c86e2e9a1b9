#include "algorithms/betweenness/fold.h"

#include <ranges>

namespace edgewise::betweenness {
namespace {

using Leaf = Folding::Leaf;

std::uint64_t Pairs(std::uint32_t sources, std::uint32_t targets) {
  return std::uint64_t{sources} * targets;
}

// A vertex keeps the XOR of its edges' numbers, which is the number of the last one left.
std::vector<Leaf> PeelLeaves(const EdgeList& graph) {
  std::vector<std::uint32_t> degree(graph.vertex_count);
  std::vector<EdgeId> edges_left(graph.vertex_count);
  for (EdgeId id = 0; id < graph.edge_count(); ++id) {
    if (graph.edges[id].is_loop()) continue;
    for (const VertexId end : {graph.edges[id].source, graph.edges[id].target}) {
      ++degree[end];
      edges_left[end] ^= id;
    }
  }

  std::vector<Leaf> leaves;
  for (VertexId start = 0; start < graph.vertex_count; ++start) {
    for (VertexId v = start; degree[v] == 1; v = leaves.back().parent) {
      const Edge edge = graph.edges[edges_left[v]];
      const VertexId parent = edge.source == v ? edge.target : edge.source;
      leaves.push_back({v, parent, edges_left[v], edge.source == v ? 1U : 0U});
      degree[v] = 0;
      --degree[parent];
      edges_left[parent] ^= edges_left[v];
    }
  }
  return leaves;
}

// What of a mass gets across the leaf's edge: from the leaf's side, or from its parent's.
Mass Across(const Leaf& leaf, bool directed, Mass mass, bool from_leaf) {
  if (!directed) return mass;
  const bool along_edge = from_leaf == (leaf.leads_to_parent != 0);
  return along_edge ? Mass{.sources = mass.sources} : Mass{.targets = mass.targets};
}

}  // namespace

Folding FoldTrees(const EdgeList& graph, std::span<const VertexId> sources) {
  Folding folding{.directed = graph.directed,
                  .leaves = PeelLeaves(graph),
                  .mass = std::vector(graph.vertex_count, Mass{.targets = 1}),
                  .is_source = std::vector<std::uint8_t>(graph.vertex_count)};
  for (const VertexId source : sources)
    folding.mass[source].sources = folding.is_source[source] = 1;
  for (const Leaf& leaf : folding.leaves) {
    Mass& parent = folding.mass[leaf.parent];
    parent = parent + Across(leaf, graph.directed, folding.mass[leaf.vertex], /*from_leaf=*/true);
  }
  return folding;
}

// Each path counts for the vertex that it leaves, unless it starts there.
void Folding::AddTreePaths(std::vector<Mass> outside, Credit credit, FixedSums& sums) const {
  for (const Leaf& leaf : leaves | std::views::reverse) {
    const Mass below = Across(leaf, directed, mass[leaf.vertex], /*from_leaf=*/true);
    const Mass above = Across(leaf, directed, mass[leaf.parent] + outside[leaf.parent] - below,
                              /*from_leaf=*/false);
    outside[leaf.vertex] = above;
    if (credit == Credit::kEdges) {
      sums.AddWhole(leaf.edge,
                    Pairs(below.sources, above.targets) + Pairs(above.sources, below.targets));
    } else if (below.targets > 0) {
      sums.AddWhole(leaf.parent, Pairs(above.sources - is_source[leaf.parent], below.targets));
    }
  }
  if (credit == Credit::kEdges) return;

  for (VertexId v = 0; v < mass.size(); ++v) {
    const Mass all = mass[v] + outside[v];
    sums.AddWhole(v, Pairs(mass[v].sources - is_source[v], outside[v].targets));
    if (credit == Credit::kAllVertices)
      sums.AddWhole(v, Pairs(is_source[v], all.targets - 1) + all.sources - is_source[v]);
  }
}

}  // namespace edgewise::betweenness
