// Lists each triangle once (Schank and Wagner 2005). Vertices are ordered by degree, and each lists
// its later neighbours; a triangle is found where one such list has a vertex of another. A round
// borrows some of the lists from their owners. Only for NAME.thrust.cc.
//
// It costs O(arcs^1.5) at worst.
#pragma once

#include "algorithms/neighbours/lists.h"
#include "algorithms/partitioned/program.h"

namespace edgewise::algorithms::inline EDGEWISE_SYSTEM::triangle_listing {

// Each corner of a triangle is due the arcs between the other two: 1, or 2 if they lead both ways
// or if direction is not to count.
class Listing : public Program {
 public:
  Listing(const Shard& shard, bool counts_direction);

  Progress Round() final;
  Snapshot Save() final;
  void Restore(const Snapshot& snapshot) final;

 protected:
  // By own vertex.
  std::vector<std::uint64_t> Dues() const { return due_to_own_.Download(device_); }

 private:
  void PayDues();

  const Shard& shard_;
  Device& device_;
  const bool counts_direction_;
  const neighbours::Lender lender_;
  Array<std::uint64_t> due_to_own_;
  Array<Index> due_to_item_;  // A thread notes on its own list what the later corners are due.
  neighbours::Turn turn_;
};

}  // namespace edgewise::algorithms::inline EDGEWISE_SYSTEM::triangle_listing
