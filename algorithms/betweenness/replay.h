// Turns the tape of a batch into flows: how much of all its shortest paths each arc or vertex has.
//
// Forward, paths(w) is the sum of paths(v) over the steps from v to w. Backward,
//
//   share(v) = pairs(v) / paths(v) + the sum of share(w) over the steps from v to w
//
// is what each single path that has come to v is worth, where pairs(v) is the lane's source mass
// times the target mass of v. A step then carries paths(v) share(w). Since a visit needs its own
// count only once, share(v) takes the place of paths(v).
#pragma once

#include <bit>
#include <memory>
#include <span>

#include "algorithms/betweenness/prepared.h"
#include "algorithms/lanes/tape.h"

namespace edgewise::betweenness {

// What counts for a vertex at one of its visits.
struct VertexCredit {
  LaneMask onward_lanes;  // The lanes in which the paths that go on from it count.
  int ending_paths;
};

// Endpoints are left to a replay only where nothing was folded, so every mass is 1.
inline VertexCredit CreditOf(const Core& core, Batch batch, Tape::Visit visit) {
  const VertexId lane = visit.vertex - batch.first;
  const LaneMask from_others = visit.lanes & ~(lane < batch.size ? LaneBit(lane) : 0);
  if (core.credit == Credit::kAllVertices) return {visit.lanes, std::popcount(from_others)};
  return {from_others, 0};
}

class Replay {
 public:
  virtual ~Replay() = default;

  // Adds to `flows`, which are by arc if the core credits edges, and else by vertex.
  // Returns false, having added nothing, if the path counts are too large for this replay.
  virtual bool Run(Batch batch, const Tape& tape, std::span<double> flows) = 0;
};

// In SIMD lanes, for up to 2^1800 paths. Gives the same bits on every instruction set.
std::unique_ptr<Replay> NewSimdReplay(const Core& core);

// A lane at a time, for any number of paths.
std::unique_ptr<Replay> NewWideReplay(const Core& core);

}  // namespace edgewise::betweenness
