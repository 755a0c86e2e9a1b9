// Breadth-first search from a batch of sources, for those who want distances and not paths.
#pragma once

#include <span>
#include <vector>

#include "algorithms/lanes/lane_graph.h"
#include "algorithms/vocabulary.h"

namespace edgewise::algorithms {

class Levels {
 public:
  // A vertex that some lanes have come to.
  struct Arrival {
    VertexId vertex;
    LaneMask lanes;
  };

  // Keeps a reference to the graph.
  explicit Levels(const Csr& csr);

  // Both return a level, which lasts until the next call. The one after the last is empty.
  std::span<const Arrival> Start(std::span<const Arrival> sources);
  std::span<const Arrival> Next();

 private:
  void Admit(VertexId v, LaneMask lanes);

  const Csr& csr_;
  std::vector<LaneMask> seen_;
  std::vector<LaneMask> arriving_;
  std::vector<VertexId> touched_;  // With a spare place to write to blindly.
  std::vector<Arrival> arrivals_;  // Of all levels.
  std::size_t level_begin_ = 0;
};

}  // namespace edgewise::algorithms
