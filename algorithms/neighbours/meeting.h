// Finds what the lists of a vertex and of its partners have in common. Only for NAME.thrust.cc.
#pragma once

#include "algorithms/neighbours/lists.h"

namespace edgewise::algorithms::inline EDGEWISE_SYSTEM::neighbours {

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

  // For each vertex that is in the list of `v` and in that of one of these partners, calls `visit`
  // with three items: the partner's, and that vertex's in each of the two lists.
  template <typename Visit>
  EDGEWISE_DEVICE void ForEachCommon(Index v, Indexes some, Visit visit) const {
    if (some.size() == 0) return;
    const bool is_long = own.Of(v).size() > Lookup::kMostItems;
    if (is_long && HasShortPartners(v, some)) return SearchForEach(v, some, visit);
    for (Indexes rest = own.Of(v); rest.size() > 0;) {
      const Indexes stretch = rest.Take(Lookup::kMostItems);
      const Lookup lookup(own.items, stretch);
      for (const Index partner : some) {
        const Indexes all = ListOf(partner);
        lookup.Intersect(borrowed.items, is_long ? Alongside(stretch, all) : all,
                         [&](Index ours, Index theirs) { visit(partner, ours, theirs); });
      }
    }
  }

  // Whether their lists are shorter, on average, than that of `v` has stretches. Such a hub would
  // take time in the square of its degree, just to pass its partners once for each.
  EDGEWISE_DEVICE bool HasShortPartners(Index v, Indexes some) const {
    std::uint64_t items = 0;
    for (const Index partner : some) items += ListOf(partner).size();
    return items < std::uint64_t{own.Of(v).size() / Lookup::kMostItems} * some.size();
  }

  template <typename Visit>
  EDGEWISE_DEVICE void SearchForEach(Index v, Indexes some, Visit visit) const {
    for (const Index partner : some) {
      for (const Index theirs : ListOf(partner)) {
        const VertexId wanted = borrowed.items[theirs].vertex();
        const Index ours =
            PartitionPoint(own.Of(v), [&](Index i) { return own.items[i].vertex() < wanted; });
        if (ours < own.Of(v).last && own.items[ours].vertex() == wanted)
          visit(partner, ours, theirs);
      }
    }
  }

  // Empty unless it is its turn.
  EDGEWISE_DEVICE Indexes ListOf(Index partner) const {
    const Neighbour one = partners.items[partner];
    return turn.Has(one) ? borrowed.Of(list_of[one.vertex()]) : Indexes();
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
