// A subgraph, as the vertices and edges that it keeps of a graph.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "graph/edge_list.h"

namespace edgewise::graph {

struct FrozenGraph;
struct LabeledGraph;

// By the subgraph's own numbers: those in the graph. Both ascend.
struct Selection {
  std::vector<VertexId> vertices;
  std::vector<EdgeId> edges;

  static Selection Whole(VertexId vertex_count, EdgeId edge_count);
  static Selection Whole(const EdgeList& graph) {
    return Whole(graph.vertex_count, graph.edge_count());
  }
  // From a subgraph of this one, to the same as a subgraph of the graph.
  Selection Then(Selection inner) const;

  static auto Fields(auto& self) { return std::tie(self.vertices, self.edges); }
};

// All that the holder of a partition needs in order to make its part of the subgraph.
struct SubgraphMask {
  std::vector<std::uint8_t> keeps_vertex;  // Of the whole graph.
  std::vector<std::uint8_t> keeps_edge;    // Of the partition.

  static auto Fields(auto& self) { return std::tie(self.keeps_vertex, self.keeps_edge); }
};

// For partition `index` of `count`, of a graph of this size.
SubgraphMask MaskOf(VertexId vertex_count, EdgeId edge_count, const Selection& selection,
                    std::uint32_t index, std::uint32_t count);

EdgeList ApplyMask(EdgeList partition, const SubgraphMask& mask);

// As a graph of its own.
EdgeList Extract(EdgeList graph, const Selection& selection);
LabeledGraph Extract(const FrozenGraph& graph, const Selection& selection);

// The place of `number` among some that ascend, if it is one of them.
std::optional<std::uint32_t> PlaceAmong(std::span<const std::uint32_t> numbers,
                                        std::uint32_t number);

// The same for several, of which it leaves out those that have none.
std::vector<std::uint32_t> PlacesAmong(std::span<const std::uint32_t> numbers,
                                       std::span<const std::uint32_t> some);

}  // namespace edgewise::graph
