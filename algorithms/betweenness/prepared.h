// The graph made ready for batches: what the root broadcasts.
#pragma once

#include <algorithm>
#include <cstdint>
#include <tuple>
#include <vector>

#include "algorithms/betweenness/fold.h"
#include "algorithms/betweenness/request.h"
#include "algorithms/betweenness/scale.h"
#include "algorithms/lanes/lane_graph.h"

namespace edgewise::betweenness {

// What is left to search after folding. Its vertices are numbered anew, sources first and in balls;
// its arcs still name the edges of the whole graph.
struct Core {
  LaneGraph graph;
  std::vector<VertexId> original;  // By vertex: its number in the whole graph.
  std::vector<Mass> mass;          // By vertex.
  VertexId source_count = 0;
  std::uint32_t width = 1;
  Credit credit = Credit::kEdges;

  std::uint32_t batch_count() const { return (source_count + width - 1) / width; }
  Batch batch(std::uint32_t i) const {
    return {i * width, std::min(width, source_count - i * width)};
  }

  static auto Fields(auto& self) {
    return std::tie(self.graph, self.original, self.mass, self.source_count, self.width,
                    self.credit);
  }
};

struct Prepared {
  Core core;
  Folding folding;
  Scale scale;
  std::uint32_t row_count = 0;

  static auto Fields(auto& self) {
    return std::tie(self.core, self.folding, self.scale, self.row_count);
  }
};

Prepared Prepare(const EdgeList& graph, const Request& request);

}  // namespace edgewise::betweenness
