// Lists of neighbours, and lending them to other ranks; meeting.h intersects them.
// Only for NAME.thrust.cc.
//
// Each own vertex has a list, and some *partners*, whose lists it borrows. They are borrowed in
// turns, so that a rank holds few at a time, and a round is short.
#pragma once

#include <optional>

#include "algorithms/partitioned/row_pieces.h"

namespace edgewise::algorithms::inline EDGEWISE_SYSTEM::neighbours {

// A vertex in a list, and whether arcs join it to the list's own vertex one way or both.
struct Neighbour {
  constexpr VertexId vertex() const { return bits / 2; }
  constexpr Index ways() const { return 1 + bits % 2; }

  std::uint32_t bits = 0;
};

// Ascending lists, end to end, as kernels see them.
struct Lists {
  EDGEWISE_DEVICE Indexes Of(Index list) const { return {first[list], first[list + 1]}; }

  DeviceSpan<Index> first;
  DeviceSpan<Neighbour> items;
};

// One for each own vertex.
struct OwnLists {
  Lists view() const { return {first, items}; }
  Array<Index> Sizes(Device& device) const;

  Array<Index> first;
  Array<Neighbour> items;
  Array<Index> place;  // By item: its vertex in the halo.
};

// Direction and parallel edges make no difference. Vertices are earlier if they have fewer arcs.
enum class Listed : std::uint8_t {
  kAll,  // With the vertex itself, if it has a loop.
  kOthers,
  kLater,
  kNotLater,
};

// By own vertex: how many kOthers would list.
Array<Index> CountOthers(const Shard& shard);

// All ranks call it together, as they do all that follows.
OwnLists ListNeighbours(const Shard& shard, Listed which);

// The partners whose lists are borrowed in one round.
struct Turn {
  constexpr bool Has(Neighbour partner) const {
    return count == 1 || partner.vertex() % count == index;
  }
  double progress() const { return static_cast<double>(index) / count; }

  Index index = 0;
  Index count = 1;
};

// The lists of one turn's partners.
struct Loan {
  Turn turn;
  Array<Index> first;
  Array<Neighbour> items;
  Array<double> values;  // By item, if the lender has any.
  Array<Index> list_of;  // By vertex of the graph, if it is one of those partners.
};

class Lender {
 public:
  // The values are by item, and may be left out.
  Lender(const Owners& owners, OwnLists lists, std::optional<Array<double>> values = {});

  const OwnLists& lists() const { return lists_; }
  // By vertex of the graph: that of its list.
  const Array<Index>& sizes() const { return sizes_; }

  Turn FirstTurn(DeviceSpan<Neighbour> partners) const;
  Loan Lend(DeviceSpan<Neighbour> partners, Turn turn) const;

 private:
  const Owners& owners_;
  Device& device_;
  const OwnLists lists_;
  const std::optional<Array<double>> values_;
  const Array<Index> sizes_;
};

}  // namespace edgewise::algorithms::inline EDGEWISE_SYSTEM::neighbours
