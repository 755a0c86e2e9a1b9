// A subgraph, as the vertices and edges that it keeps of a graph.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "graph/edge_list.h"

namespace edgewise::graph {

struct LabeledGraph;

// By the subgraph's own numbers: those in the graph. Both ascend.
struct Selection {
  std::vector<VertexId> vertices;
  std::vector<EdgeId> edges;

  static Selection Whole(const EdgeList& graph);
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

// For partition `index` of `count`.
SubgraphMask MaskOf(const EdgeList& graph, const Selection& selection, std::uint32_t index,
                    std::uint32_t count);

EdgeList ApplyMask(EdgeList partition, const SubgraphMask& mask);

// As a graph of its own.
EdgeList Extract(const EdgeList& graph, const Selection& selection);
LabeledGraph Extract(const LabeledGraph& graph, const Selection& selection);

// The place of `number` among some that ascend, if it is one of them.
std::optional<std::uint32_t> PlaceAmong(std::span<const std::uint32_t> numbers,
                                        std::uint32_t number);

}  // namespace edgewise::graph
