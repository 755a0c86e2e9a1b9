#include "algorithms/betweenness/fold.h"

#include <algorithm>
#include <optional>
#include <ranges>

namespace edgewise::algorithms::betweenness {
namespace {

using Leaf = Folding::Leaf;

constexpr EdgeId kNoEdge = Folding::kNoEdge;

// The XOR of the numbers of some edges is the number of the last one left.
struct EdgesLeft {
  void Change(EdgeId edge, int by) {
    count += by;
    numbers ^= edge;
  }
  EdgeId Sole() const { return count == 1 ? numbers : kNoEdge; }

  std::uint32_t count = 0;
  EdgeId numbers = 0;
};

// What of a mass gets to the other end: its sources along one edge, and its targets against the
// other.
Mass Across(Mass mass, EdgeId leaving, EdgeId entering) {
  return {leaving != kNoEdge ? mass.sources : 0, entering != kNoEdge ? mass.targets : 0};
}

}  // namespace

std::vector<Leaf> PeelLeaves(const EdgeList& graph) {
  std::vector<EdgesLeft> out(graph.vertex_count);
  std::vector<EdgesLeft> in(graph.vertex_count);
  const auto change = [&](EdgeId id, int by) {
    if (id == kNoEdge || graph.edges[id].is_loop()) return;
    out[graph.edges[id].source].Change(id, by);
    in[graph.edges[id].target].Change(id, by);
  };
  for (EdgeId id = 0; id < graph.edge_count(); ++id) change(id, 1);

  const auto leaf_at = [&](VertexId v) -> std::optional<Leaf> {
    const EdgeId up = out[v].Sole();
    const EdgeId down = in[v].Sole();
    const std::uint32_t degree = out[v].count + in[v].count;
    if (degree == 1) {
      const EdgeId edge = std::min(up, down);
      const VertexId parent = graph.edges[edge].source ^ graph.edges[edge].target ^ v;
      return graph.directed ? Leaf{v, parent, up, down} : Leaf{v, parent, edge, edge};
    }
    if (graph.directed && std::max(up, down) != kNoEdge &&
        graph.edges[up].target == graph.edges[down].source)
      return Leaf{v, graph.edges[up].target, up, down};
    return std::nullopt;
  };

  std::vector<Leaf> leaves;
  for (VertexId start = 0; start < graph.vertex_count; ++start) {
    for (std::optional<Leaf> leaf = leaf_at(start); leaf; leaf = leaf_at(leaf->parent)) {
      leaves.push_back(*leaf);
      change(leaf->up, -1);
      if (graph.directed) change(leaf->down, -1);
    }
  }
  return leaves;
}

Folding FoldTrees(const EdgeList& graph, std::span<const Leaf> leaves,
                  std::span<const VertexId> sources) {
  Folding folding{.directed = graph.directed,
                  .leaves = {leaves.begin(), leaves.end()},
                  .mass = std::vector(graph.vertex_count, Mass{.targets = 1}),
                  .is_source = std::vector<std::uint8_t>(graph.vertex_count)};
  for (const VertexId source : sources)
    folding.mass[source].sources = folding.is_source[source] = 1;
  for (const Leaf& leaf : folding.leaves) {
    Mass& parent = folding.mass[leaf.parent];
    parent = parent + Across(folding.mass[leaf.vertex], leaf.up, leaf.down);
  }
  return folding;
}

// Each path counts for the vertex that it leaves, unless it starts there.
void Folding::AddTreePaths(std::vector<Mass> outside, Credit credit, FixedSums& sums) const {
  for (const Leaf& leaf : leaves | std::views::reverse) {
    const Mass below = Across(mass[leaf.vertex], leaf.up, leaf.down);
    const Mass above = Across(mass[leaf.parent] + outside[leaf.parent] - below, leaf.down, leaf.up);
    outside[leaf.vertex] = above;
    if (credit == Credit::kEdges) {
      if (leaf.up != kNoEdge) sums.AddWhole(leaf.up, Pairs(below.sources, above.targets));
      if (leaf.down != kNoEdge) sums.AddWhole(leaf.down, Pairs(above.sources, below.targets));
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

}  // namespace edgewise::algorithms::betweenness
