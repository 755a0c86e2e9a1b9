// Compressed sparse rows: the arcs out of each vertex, side by side.
#pragma once

#include <cstdint>
#include <ranges>
#include <span>
#include <tuple>
#include <vector>

#include "graph/edge_list.h"

namespace edgewise::graph {

using ArcId = std::uint32_t;

struct Csr {
  std::vector<ArcId> first_arc{0};  // By vertex, and one more.
  std::vector<VertexId> head;       // By arc.
  std::vector<EdgeId> edge;         // By arc: the edge that it comes from.

  VertexId vertex_count() const { return static_cast<VertexId>(first_arc.size() - 1); }
  ArcId arc_count() const { return first_arc.back(); }
  ArcId degree(VertexId v) const { return first_arc[v + 1] - first_arc[v]; }
  auto vertices() const { return std::views::iota(VertexId{0}, vertex_count()); }
  auto arcs(VertexId v) const { return std::views::iota(first_arc[v], first_arc[v + 1]); }

  static auto Fields(auto& self) { return std::tie(self.first_arc, self.head, self.edge); }
};

// An edge makes one arc if directed, else one each way. A self loop lies on no shortest path, and
// makes none. The arcs of a vertex are in the order of their edges.
Csr BuildCsr(VertexId vertex_count, std::span<const Edge> edges, bool directed);

}  // namespace edgewise::graph
