#include "graph/edge_finder.h"

#include <cmath>

namespace edgewise::graph {

EdgeFinder::EdgeFinder(const FrozenEdges& graph, std::span<const Edge> listed)
    : directed_(graph.directed) {
  for (const auto [source, target] : listed) {
    as_written_[{source, target}];
    if (!directed_) as_written_[{target, source}];
  }
  const auto look_at = [&](std::size_t edge) {
    const auto found = as_written_.find({graph.edges[edge].source, graph.edges[edge].target});
    if (found != as_written_.end()) found->second.push_back(static_cast<EdgeId>(edge));
  };
  ForEachRow(graph.edge_count(), look_at, graph.edges);
}

std::vector<EdgeId> EdgeFinder::Find(Edge ends, std::optional<double> key) const {
  std::vector<EdgeId> edges = as_written_.at({ends.source, ends.target});
  if (!directed_ && !ends.is_loop()) {
    const std::vector<EdgeId>& turned = as_written_.at({ends.target, ends.source});
    edges.insert(edges.end(), turned.begin(), turned.end());
  }
  if (!key) return edges;
  if (*key != std::floor(*key) || *key >= static_cast<double>(edges.size())) return {};
  return {edges[static_cast<std::size_t>(*key)]};
}

}  // namespace edgewise::graph
