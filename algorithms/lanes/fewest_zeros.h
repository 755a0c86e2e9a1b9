// Of equally long paths, keeps those with the fewest arcs of length 0.
//
// Without that rule a cycle of such arcs would be free, and the paths past counting. With it the
// tight arcs have no cycle again, and all that follows a search can stay as it is.
#pragma once

#include <vector>

#include "algorithms/lanes/position_queue.h"
#include "algorithms/lanes/tight_arcs.h"

namespace edgewise::algorithms {

// Floods the tight arcs in rounds: round k comes to the vertices that take k arcs of length 0. An
// arc into a vertex that its lane came to in an earlier round is not tight after all.
class FewestZeros {
 public:
  // Keeps a reference to the graph.
  explicit FewestZeros(const LaneGraph& graph);

  // Takes lanes off `tight.lanes`.
  void Apply(Batch batch, TightArcs& tight, const std::stop_token& stop);

 private:
  struct Visited {
    LaneMask earlier = 0;  // In the rounds before this one.
    LaneMask so_far = 0;
    LaneMask to_leave = 0;
  };

  struct Crossing {
    ArcId arc;
    LaneMask lanes;
  };

  void Flood(TightArcs& tight, const std::stop_token& stop);
  void Cross(Crossing crossing, TightArcs& tight);
  void Arrive(std::uint32_t position, LaneMask lanes);

  const Csr& csr_;
  std::vector<bool> is_zero_;     // By arc.
  std::vector<Visited> visited_;  // By position.
  PositionQueue open_;
  std::vector<std::uint32_t> this_round_;
  std::vector<Crossing> next_round_;
};

}  // namespace edgewise::algorithms
