#include "algorithms/betweenness/blocks.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace edgewise::algorithms::betweenness {
namespace {

constexpr VertexId kNone = ~VertexId{0};

// Of Hopcroft and Tarjan (1973).
struct DepthFirstForest {
  explicit DepthFirstForest(const Csr& csr)
      : parent(csr.vertex_count(), kNone), place(parent), lowest(parent) {
    std::vector<ArcId> next_arc = csr.first_arc;
    const auto enter = [&](VertexId v) {
      lowest[v] = place[v] = static_cast<VertexId>(order.size());
      return order.emplace_back(v);
    };
    for (const VertexId root : csr.vertices()) {
      for (VertexId v = place[root] == kNone ? enter(root) : kNone; v != kNone;) {
        if (next_arc[v] == csr.first_arc[v + 1]) {
          const VertexId child = std::exchange(v, parent[v]);
          if (v != kNone) lowest[v] = std::min(lowest[v], lowest[child]);
        } else if (const VertexId head = csr.head[next_arc[v]++]; place[head] == kNone) {
          parent[head] = std::exchange(v, enter(head));
        } else {
          lowest[v] = std::min(lowest[v], place[head]);
        }
      }
    }
  }

  // Whether its parent is the top of its block, and so the only way to its subtree.
  bool BeginsBlock(VertexId v) const { return parent[v] != kNone && lowest[v] >= place[parent[v]]; }

  std::vector<VertexId> order;
  std::vector<VertexId> parent;
  std::vector<VertexId> place;   // In the order.
  std::vector<VertexId> lowest;  // The earliest place that an arc from its subtree leads to.
};

}  // namespace

// A vertex stays in the block of the edge to its parent, and is copied to be the top of others.
std::vector<std::uint64_t> SplitIntoBlocks(Remainder& graph, const Csr& csr,
                                           std::span<const Mass> outside) {
  const DepthFirstForest forest(csr);
  const std::vector<Mass> own = graph.mass;
  std::vector<Mass> subtree = own;
  std::vector<std::uint64_t> between_blocks(own.size());
  const auto pairs = [](Mass a, Mass b) {
    return Pairs(a.sources, b.targets) + Pairs(b.sources, a.targets);
  };
  for (const VertexId v : forest.order | std::views::reverse) {
    const Mass below = graph.mass[v] - own[v];
    between_blocks[v] += pairs(below, outside[v] - below);
    const VertexId parent = forest.parent[v];
    if (parent != kNone) subtree[parent] = subtree[parent] + subtree[v];
    if (!forest.BeginsBlock(v)) continue;
    between_blocks[parent] += pairs(subtree[v], graph.mass[parent] - own[parent]);
    graph.mass[parent] = graph.mass[parent] + subtree[v];
  }

  std::vector<VertexId> top(own.size(), kNone);  // By vertex: the copy in its block.
  for (const VertexId v : forest.order) {
    if (forest.BeginsBlock(v)) {
      top[v] = graph.vertex_count();
      graph.mass.push_back(own[v] + outside[v] - subtree[v]);
      graph.original.push_back(forest.parent[v]);
    } else if (forest.parent[v] != kNone) {
      top[v] = top[forest.parent[v]];
    }
  }
  for (Edge& edge : graph.edges) {
    if (edge.is_loop()) continue;
    const bool descends = forest.place[edge.source] < forest.place[edge.target];
    VertexId& upper = descends ? edge.source : edge.target;
    const VertexId copy = top[descends ? edge.target : edge.source];
    if (graph.original[copy] == upper) upper = copy;
  }
  return between_blocks;
}

}  // namespace edgewise::algorithms::betweenness
