// A graph that never changes, and so can lie in a file. Nothing here needs it in memory at once.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "common/frozen_columns.h"
#include "graph/labeled_graph.h"

namespace edgewise::graph {

// It packs as an EdgeList does.
struct FrozenEdges {
  struct Exact {
    SharedArray<std::int64_t> values;
    std::int32_t exponent = 0;
    static auto Fields(auto& self) { return std::tie(self.values, self.exponent); }
  };
  struct Rounded {
    SharedArray<double> values;
    static auto Fields(auto& self) { return std::tie(self.values); }
  };

  // Not a copy. Without an owner, the list must outlive it.
  static FrozenEdges Of(const EdgeList& list, const std::shared_ptr<const void>& owner = {});

  VertexId vertex_count = 0;
  bool directed = false;
  SharedArray<Edge> edges;
  std::variant<std::monostate, Exact, Rounded> weights;

  EdgeId edge_count() const { return static_cast<EdgeId>(edges.size()); }
  // One of `count` even runs of the edges, on the whole graph's vertices.
  FrozenEdges Partition(std::uint32_t index, std::uint32_t count) const;
  EdgeList Thaw() const;

  static auto Fields(auto& self) {
    return std::tie(self.vertex_count, self.directed, self.edges, self.weights);
  }
};

// Its members are those of a LabeledGraph.
struct FrozenGraph {
  // Shares the graph, and copies none of its arrays.
  static FrozenGraph Of(const std::shared_ptr<const LabeledGraph>& graph);

  FrozenEdges topology;
  FrozenStrings ids;
  std::vector<Origins::File> files;
  SharedArray<std::uint64_t> lines;
  std::string merged_repeat;
  SharedArray<VertexId> zones;
  KeptInput kept;

  GraphInfo Info() const;
  std::uint64_t bytes() const {
    return PackedSize(topology) + PackedSize(ids) + lines.size_bytes() + zones.size_bytes() +
           PackedSize(kept);
  }
  // Of all that a result can depend on, beside its settings: the ids, the edges and their weights.
  std::string Digest() const;
  // The same error, with the line and the ends of its edge in front.
  Error Explain(const EdgeError& error) const;
};

// The vertex that has each of the wanted ids, if any has. 2.0 finds 2, unless a vertex is 2.0.
std::vector<std::optional<VertexId>> FindIds(const FrozenStrings& ids,
                                             std::span<const std::string> wanted);

// Refuses a graph that breaks an invariant of its types. Uploads are not trusted.
void Validate(const FrozenGraph& graph);

}  // namespace edgewise::graph
