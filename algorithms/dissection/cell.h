// The sets of sources that a dissection closes in on.
#pragma once

#include <cstdint>
#include <stop_token>
#include <vector>

#include "algorithms/vocabulary.h"

namespace edgewise::algorithms::dissection {

// A member is open until it has been in a separator. An edge that leaves the cell from an open
// member leads to a vertex that has.
struct Cell {
  VertexId size() const { return static_cast<VertexId>(nodes.size()); }

  std::vector<VertexId> nodes;     // By member: its number in the stage around the cell.
  std::vector<std::uint8_t> open;  // By member.
  Csr neighbours;                  // Among the members, both ways, and without `edge`.
};

struct Split {
  std::vector<VertexId> separator;  // Members. Each is in one of the pieces too.
  std::vector<Cell> pieces;         // The largest first. Their nodes are members of the whole.
};

// Halves the largest piece until there are `most_pieces`. It stops short at one that has no more
// than `leaf_size` members, or no small separator.
Split SplitCell(const Cell& cell, std::size_t most_pieces, VertexId leaf_size,
                const std::stop_token& stop);

}  // namespace edgewise::algorithms::dissection
