// In an undirected graph the paths from s to t are those from t to s. So if every vertex is a
// source, a batch counts the targets of later batches twice, and those of earlier ones not at all.
// Steps that lead only to the latter need no replay, and they are about half of all.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "algorithms/betweenness/prepared.h"
#include "algorithms/lanes/tape.h"

namespace edgewise::algorithms::betweenness {

class OneWay {
 public:
  // Keeps the reference.
  explicit OneWay(const Core& core);

  // By vertex, as the last batch counts them.
  std::span<const Mass> mass() const { return mass_; }

  // Leaves on the tape only the steps and the vertices on the way to a target.
  void Trim(Batch batch, Tape& tape);

 private:
  struct Kept {
    std::size_t first_visit;
    std::size_t first_step;
  };
  Kept KeepNeededSteps(Tape& tape);

  const Core& core_;
  std::vector<Mass> mass_;
  std::vector<LaneMask> needed_;  // By position: the lanes in which it is, or leads to, a target.
  std::vector<Position> moved_;   // By position: its new one.
  std::vector<VertexId> reached_;
};

}  // namespace edgewise::algorithms::betweenness
