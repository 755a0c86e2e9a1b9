// Numbers a graph so that the searches of a batch nearly coincide.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "algorithms/lanes/lane_graph.h"
#include "algorithms/vocabulary.h"

namespace edgewise::algorithms {

struct SourceOrder {
  // The sources, of which each run of the width is a batch. Then the rest of their components,
  // breadth first, so that neighbours lie near in memory.
  std::vector<VertexId> vertices;
  VertexId source_count = 0;
  std::uint32_t width = kMaxLanes;
};

// A vertex with no way out starts no path, and is left out of the sources.
// `neighbours` has the edges both ways. `lengths` are given if the searches end at a horizon.
SourceOrder OrderSources(std::span<const Edge> edges, bool directed, const Csr& neighbours,
                         std::vector<bool> is_source, std::uint32_t width, bool may_narrow = false,
                         const LaneLengths* lengths = nullptr);

}  // namespace edgewise::algorithms
