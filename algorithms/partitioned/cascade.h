// Vertices that fall, and bring down others. Each has a count, and falls when that is down to the
// floor; it then takes one off the count at the far end of each of its arcs. With counts of 1 that
// is a search, and with degrees it is peeling. Only for NAME.thrust.cc.
//
// What has fallen in the end does not depend on the order, and so not on the ranks.
#pragma once

#include "algorithms/partitioned/parallel.h"

namespace edgewise::algorithms::inline EDGEWISE_SYSTEM {

class Cascade {
 public:
  // The counts are by own vertex. It lowers them in place, and never below the floor.
  Cascade(const Shard& shard, Way way, Array<Index> counts);

  const Array<Index>& counts() const { return counts_; }
  // Those that have fallen, but have yet to bring down others.
  Array<Index> Falling() const;

  // These own vertices are at the floor, and have not fallen before.
  void Topple(const Array<Index>& vertices);
  // All ranks call it together. Returns whether it has come to rest within so many exchanges.
  bool Run(Index floor, int most_steps);

 private:
  void TellOwners(Index floor);

  const Shard& shard_;
  Device& device_;
  const Way way_;
  const Array<Index> counts_;
  const Array<Index> queue_;
  const Array<Index> queue_end_;
  Index queue_begin_ = 0;
  const Array<Index> owed_;  // By vertex of the halo: what its owner has yet to take off.
  Worklist creditors_;
};

}  // namespace edgewise::algorithms::inline EDGEWISE_SYSTEM
