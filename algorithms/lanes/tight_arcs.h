// Finds the arcs that lie on shortest paths from the distances of all lanes.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <stop_token>
#include <vector>

#include "algorithms/lanes/farness.h"
#include "algorithms/lanes/lane_distances.h"
#include "algorithms/vocabulary.h"

namespace edgewise::algorithms {

// All but the first are set only for the vertices that were reached, and the arcs out of them.
struct TightArcs {
  std::span<const VertexId> reached;  // Nearest to the batch first.
  std::uint32_t leaving = 0;  // No arc out of a later position is tight, or has its `lanes` set.
  std::vector<std::uint32_t> position;  // By vertex: its place among those.
  std::vector<LaneMask> arrived;        // By vertex.
  std::vector<LaneMask> lanes;          // By arc.
  std::vector<ArcId> backward;          // Those with any lanes that lead to an earlier position.
};

// With exact lengths an arc from u to v is tight when d(u) + w = d(v). With rounded ones it is
// tight when d(u) < d(v) and d(u) + w <= d(v) (1 + tie_tolerance), on the final distances; if w
// is 0, the second is enough. Lengths of 0 then fall under the rule of fewest_zeros.h.
class TightArcFinder : public LaneDistances {
 public:
  // Throws EdgeError if rounding leaves a reached vertex without a tight arc into it.
  virtual const TightArcs& Find(Batch batch, const std::stop_token& stop) = 0;
  // As Find, but by the rule d(u) + w <= d(v) + margin, and without `arrived` and `backward`. With
  // exact lengths the margin is 0.
  virtual const TightArcs& FindWithin(Batch batch, double margin, const std::stop_token& stop) = 0;
  // These three stop at the distances. The first returns what TightArcs calls `reached`.
  virtual std::span<const VertexId> Reach(Batch batch, const std::stop_token& stop) = 0;
  virtual FarnessByLane SumReciprocals(Batch batch, const std::stop_token& stop) = 0;
  // The crowds are by vertex. Without any, each vertex counts for itself.
  virtual FarnessByLane SumDistances(Batch batch, std::span<const Crowd> crowds,
                                     const std::stop_token& stop) = 0;
};

[[noreturn]] inline void FailForLostEdge(EdgeId edge) {
  throw graph::EdgeError(edge,
                         "is so light that rounding loses it, and shortest paths are undefined; "
                         "raise its weight, or round all weights to fewer digits");
}

// For the best instruction set of this processor. Keeps a reference to the graph. No lane goes
// further than the horizon.
std::unique_ptr<TightArcFinder> NewTightArcFinder(const LaneGraph& graph, std::uint32_t width,
                                                  Radius horizon = kNoRadius);

}  // namespace edgewise::algorithms
