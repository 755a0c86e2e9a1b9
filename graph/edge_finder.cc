#include "graph/edge_finder.h"

#include <algorithm>
#include <cmath>

#include "graph/io/table/names.h"
#include "graph/io/table/weight_reader.h"

namespace edgewise::graph {

EdgeFinder::EdgeFinder(const FrozenGraph& graph, std::span<const Edge> listed)
    : directed_(graph.topology.directed) {
  for (const auto [source, target] : listed) {
    as_written_[{source, target}];
    if (!directed_) as_written_[{target, source}];
  }
  const SharedArray<Edge>& edges = graph.topology.edges;
  const auto look_at = [&](std::size_t edge) {
    const auto found = as_written_.find({edges[edge].source, edges[edge].target});
    if (found != as_written_.end()) keys_[found->second.emplace_back(static_cast<EdgeId>(edge))];
  };
  ForEachRow(edges.size(), look_at, edges);
  TakeKeys(graph.kept);
}

void EdgeFinder::TakeKeys(const KeptInput& kept) {
  constexpr double kUnlistable = -1;  // For a key that is no number.
  const auto column = std::ranges::find_if(kept.of_rows, NamesKeys, &KeptColumn::name);
  has_keys_ = column != kept.of_rows.end();
  if (!has_keys_) return;
  const auto look_at = [&](std::size_t row) {
    for (const RowEdge own : kept.rows[row]) {
      if (const auto found = keys_.find(own.edge()); own.exists() && found != keys_.end())
        found->second.insert(NumberIn(column->cells[row]).value_or(kUnlistable));
    }
  };
  ForEachRow(kept.rows.size(), look_at, kept.rows);
}

std::vector<EdgeId> EdgeFinder::Find(Edge ends, std::optional<double> key) const {
  std::vector<EdgeId> edges;
  const auto take = [&](VertexId source, VertexId target) {
    for (const EdgeId edge : as_written_.at({source, target})) {
      if (!key || !has_keys_ || KeysOf(edge).contains(*key)) edges.push_back(edge);
    }
  };
  take(ends.source, ends.target);
  const bool is_picked = key && has_keys_ && !edges.empty();
  if (!directed_ && !ends.is_loop() && !is_picked) take(ends.target, ends.source);
  if (!key || has_keys_) return edges;
  if (*key != std::floor(*key) || *key >= static_cast<double>(edges.size())) return {};
  return {edges[static_cast<std::size_t>(*key)]};
}

}  // namespace edgewise::graph
