// A graph as numbered edges: the form in which it is stored, partitioned and gathered.
#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "common/ids.h"
#include "edgewise/error.h"
#include "graph/weights.h"

namespace edgewise::graph {

// Both directions of every edge can be numbered in 32 bits, and a count of pairs fits in 62.
inline constexpr std::uint32_t kMaxVertices = (1U << 31U) - 1;
inline constexpr std::uint32_t kMaxEdges = (1U << 31U) - 1;

struct Edge {
  VertexId source = 0;
  VertexId target = 0;

  bool is_loop() const { return source == target; }
  bool operator==(const Edge&) const = default;
};

struct EdgeList {
  VertexId vertex_count = 0;
  bool directed = false;
  std::vector<Edge> edges;
  Weights weights;

  EdgeId edge_count() const { return static_cast<EdgeId>(edges.size()); }

  bool operator==(const EdgeList&) const = default;
  static auto Fields(auto& self) {
    return std::tie(self.vertex_count, self.directed, self.edges, self.weights);
  }
};

// Bad input that one edge is to blame for. Workers know edges only by number, so the coordinator
// adds the ids and the line.
class EdgeError : public Error {
 public:
  EdgeError(EdgeId edge, const std::string& message)
      : Error(ErrorCode::kInvalidArgument, message), edge_(edge) {}

  EdgeId edge() const { return edge_; }

 private:
  EdgeId edge_;
};

}  // namespace edgewise::graph
