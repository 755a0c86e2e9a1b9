// Finds the edges that a user has listed by their ends.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <span>
#include <vector>

#include "graph/frozen_graph.h"

namespace edgewise::graph {

// Takes one pass over the graph, and memory only for what is listed.
class EdgeFinder {
 public:
  EdgeFinder(const FrozenEdges& graph, std::span<const Edge> listed);

  // All edges between listed ends; if undirected, either way round. A key picks one by its place
  // among them, from 0, where those that were written this way round come first.
  std::vector<EdgeId> Find(Edge ends, std::optional<double> key) const;

 private:
  bool directed_;
  absl::flat_hash_map<std::pair<VertexId, VertexId>, std::vector<EdgeId>> as_written_;
};

}  // namespace edgewise::graph
