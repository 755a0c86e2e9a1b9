// Turns rows into a graph: numbers the ids, merges repeats, and settles the weights.
// Every way of making a graph goes through here, so those rules exist once.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "edgewise/graph.h"
#include "graph/labeled_graph.h"

namespace edgewise {

struct AssembledGraph {
  LabeledGraph graph;
  std::uint64_t self_loops = 0;
  std::uint64_t repeated_edges = 0;
  std::optional<EdgeId> first_rounded_float;  // The weight that keeps the graph from being exact.
};

class GraphAssembler {
 public:
  explicit GraphAssembler(const GraphOptions& options) : options_(options) {}
  GraphAssembler(const GraphAssembler&) = delete;
  GraphAssembler& operator=(const GraphAssembler&) = delete;

  const GraphOptions& options() const { return options_; }

  // The lines of the edges that follow are lines of this file.
  void BeginFile(std::string_view name);

  VertexId AddVertex(std::string_view id);
  // A weighted graph takes a weight with every edge, and any other takes none.
  void AddEdge(std::string_view source, std::string_view target,
               const std::optional<Decimal>& weight, std::uint64_t line = 0);

  AssembledGraph Finish() &&;

 private:
  // The same for all rows that repeat an edge.
  std::uint64_t KeyOf(Edge edge) const;
  void KeepWeight(EdgeId edge, const Decimal& weight, std::uint64_t line);

  GraphOptions options_;
  AssembledGraph result_;
  IdIndex index_{result_.graph.ids};
  absl::flat_hash_map<std::uint64_t, EdgeId> first_row_;
  std::vector<Decimal> weights_;
  std::uint64_t last_line_ = 0;  // Counted through all files.
};

}  // namespace edgewise
