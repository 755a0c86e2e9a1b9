// Turns the tape of a batch into flows: how much of all its shortest paths runs along each arc.
//
// In each lane, with the sums over the steps from v to w:
//
//   forward    paths(w) = the sum of paths(v)
//   backward   share(v) = pairs(v) / paths(v) + the sum of share(w)
//   at last    the arc from v to w carries paths(v) share(w)
//
// share(v) is what each single path that has come to v is worth, and pairs(v) is the mass of the
// lane's source times that of v as a target.
#pragma once

#include <memory>
#include <span>
#include <stop_token>

#include "algorithms/betweenness/prepared.h"
#include "algorithms/lanes/tape.h"
#include "common/errors.h"

namespace edgewise::algorithms::betweenness {

class Replay {
 public:
  virtual ~Replay() = default;

  // Adds to the flows, which are by edge if the core credits those. Else they are by vertex, and of
  // the paths that pass through. Returns false, and adds nothing, if there are too many paths.
  virtual bool Run(Batch batch, const Tape& tape, std::span<double> flows,
                   const std::stop_token& stop) = 0;
};

// In SIMD lanes: for fewer than 65,535 paths to a vertex, and for up to 2^1800. Both give the same
// bits, on every instruction set.
std::unique_ptr<Replay> NewShortReplay(const Core& core);
std::unique_ptr<Replay> NewDoubleReplay(const Core& core);

// A lane at a time, for any number of paths.
std::unique_ptr<Replay> NewWideReplay(const Core& core);

}  // namespace edgewise::algorithms::betweenness
