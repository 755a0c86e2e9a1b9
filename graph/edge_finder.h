// Finds the edges that a user has listed by their ends, and perhaps by their keys.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <set>
#include <span>
#include <vector>

#include "graph/frozen_graph.h"

namespace edgewise::graph {

// Takes one pass over the graph, and memory only for what is listed.
class EdgeFinder {
 public:
  EdgeFinder(const FrozenGraph& graph, std::span<const Edge> listed);

  // All edges between listed ends; if undirected, either way round. A key picks among them, and
  // first among those that were written this way round.
  std::vector<EdgeId> Find(Edge ends, std::optional<double> key) const;

  // Those of its rows, so several if these were merged. If the input has none, it has none either,
  // and a key is a place among the edges, from 0.
  const std::set<double>& KeysOf(EdgeId found) const { return keys_.at(found); }

 private:
  void TakeKeys(const KeptInput& kept);

  bool directed_;
  bool has_keys_ = false;
  absl::flat_hash_map<std::pair<VertexId, VertexId>, std::vector<EdgeId>> as_written_;
  absl::flat_hash_map<EdgeId, std::set<double>> keys_;
};

}  // namespace edgewise::graph
