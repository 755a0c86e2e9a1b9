// Lists of neighbours, and finding what two of them have in common where one is another rank's.
// Only for NAME.thrust.cc.
//
// Each own vertex has a list, and some *partners*, whose lists it borrows. They are borrowed in
// turns, so that a rank holds few at a time, and a round is short.
#pragma once

#include <algorithm>
#include <optional>

#include "algorithms/partitioned/parallel.h"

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

// Finds vertices in a stretch of a list. It is nearly empty, so most misses take one look.
class Lookup {
 public:
  static constexpr Index kMostItems = 255;

  EDGEWISE_DEVICE Lookup(DeviceSpan<Neighbour> items, Indexes stretch)
      : items_(items), first_(stretch.first) {
    for (const Index item : stretch) {
      Index slot = SlotOf(items[item].vertex());
      while (slots_[slot] != 0) slot = (slot + 1) % kSlots;
      slots_[slot] = static_cast<std::uint8_t>(item - first_ + 1);
    }
  }

  // Calls `visit` with each item of the stretch whose vertex the other list has, and its item
  // there. Nobody can predict which those are, so they are first sifted out without a branch.
  template <typename Visit>
  EDGEWISE_DEVICE void Intersect(DeviceSpan<Neighbour> others, Indexes list, Visit visit) const {
    constexpr Index kAtOnce = 64;
    Index likely[kAtOnce];  // NOLINT(modernize-avoid-c-arrays): for device code
    while (list.size() > 0) {
      const Indexes some = list.Take(kAtOnce);
      Index count = 0;
      for (const Index other : some) {
        likely[count] = other;
        count += slots_[SlotOf(others[other].vertex())] != 0 ? 1 : 0;
      }
      for (const Index i : Indexes{0, count}) {
        const VertexId v = others[likely[i]].vertex();
        for (Index slot = SlotOf(v); slots_[slot] != 0; slot = (slot + 1) % kSlots) {
          const Index item = first_ + slots_[slot] - 1;
          if (items_[item].vertex() != v) continue;
          visit(item, likely[i]);
          break;
        }
      }
    }
  }

 private:
  static constexpr Index kSlotBits = 11;
  static constexpr Index kSlots = 1U << kSlotBits;
  static constexpr Index SlotOf(VertexId v) { return v * 0x9E3779B1U >> (32 - kSlotBits); }

  DeviceSpan<Neighbour> items_;
  Index first_;
  std::uint8_t slots_[kSlots] = {};  // NOLINT(modernize-avoid-c-arrays): for device code
};

// What a kernel needs of one turn.
struct Meeting {
  Meeting(Lists own_lists, Lists partner_lists, const Loan& loan)
      : own(own_lists),
        partners(partner_lists),
        borrowed{loan.first, loan.items},
        list_of(loan.list_of),
        turn(loan.turn) {}

  // For each vertex that is in the list of `v` and in that of a partner, calls `visit` with three
  // items: the partner's, and that vertex's in each of the two lists.
  template <typename Visit>
  EDGEWISE_DEVICE void ForEachCommon(Index v, Visit visit) const {
    if (partners.Of(v).size() == 0) return;
    const bool is_long = own.Of(v).size() > Lookup::kMostItems;
    for (Indexes rest = own.Of(v); rest.size() > 0;) {
      const Indexes stretch = rest.Take(Lookup::kMostItems);
      const Lookup lookup(own.items, stretch);
      for (const Index partner : partners.Of(v)) {
        if (!turn.Has(partners.items[partner])) continue;
        const Indexes all = borrowed.Of(list_of[partners.items[partner].vertex()]);
        lookup.Intersect(borrowed.items, is_long ? Alongside(stretch, all) : all,
                         [&](Index ours, Index theirs) { visit(partner, ours, theirs); });
      }
    }
  }

  // The part of a borrowed list that can have vertices of the stretch.
  EDGEWISE_DEVICE Indexes Alongside(Indexes stretch, Indexes list) const {
    const VertexId least = own.items[stretch.first].vertex();
    const VertexId most = own.items[stretch.last - 1].vertex();
    list.first = PartitionPoint(list, [&](Index i) { return borrowed.items[i].vertex() < least; });
    list.last = PartitionPoint(list, [&](Index i) { return borrowed.items[i].vertex() <= most; });
    return list;
  }

  Lists own;
  Lists partners;
  Lists borrowed;
  DeviceSpan<Index> list_of;
  Turn turn;
};

}  // namespace edgewise::algorithms::inline EDGEWISE_SYSTEM::neighbours
