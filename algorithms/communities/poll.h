// Has vertices choose among the labels of their neighbours, all at once. Only for NAME.thrust.cc.
//
// A *rule* has this, for kernels:
//
//   Index Choose(VertexId v, const Tally& heard) const;  // The label that it is to have.
//
// A hub on a GPU chooses in heats. So the order of the tally must not matter, and a label that wins
// among all must win among any that include it.
#pragma once

#include "algorithms/communities/network.h"

namespace edgewise::algorithms::inline EDGEWISE_SYSTEM::voting {

// The weight of the arcs from one vertex to each label.
class Tally {
 public:
  struct Cell {
    Weight weight;
    Index label;
    Index slots[2];  // NOLINT(modernize-avoid-c-arrays): a hash table of the cells, from 1
  };

  // The slots of some cells, in the order in which a label is looked for.
  class Probe {
   public:
    EDGEWISE_DEVICE Probe(Indexes table, Index label)
        : first_(table.first),
          size_(table.size()),
          at_(static_cast<Index>(label * 0x9E3779B1U) * size_ >> 31U) {}

    EDGEWISE_DEVICE Index& In(DeviceSpan<Cell> cells) const {
      return cells[first_ + at_ / 2].slots[at_ % 2];
    }
    EDGEWISE_DEVICE void Advance() { at_ = at_ + 1 < 2 * size_ ? at_ + 1 : 0; }

   private:
    std::size_t first_;
    std::uint64_t size_;
    std::uint64_t at_;
  };

  // Of cells that are filled in already.
  EDGEWISE_DEVICE Tally(DeviceSpan<Cell> cells, Indexes used) : cells_(cells), used_(used) {}

  // It may use a cell for each arc, from `first` on.
  EDGEWISE_DEVICE Tally(const Arcs& arcs, Index v, DeviceSpan<Index> label, DeviceSpan<Cell> cells,
                        Index first)
      : cells_(cells), used_{first, first} {
    const Indexes table{first, first + arcs.All(v).size()};
    for (std::size_t i = table.first; i < table.last; ++i)
      cells[i].slots[0] = cells[i].slots[1] = 0;
    for (const Index arc : arcs.All(v)) {
      const Weight weight = VoteOf(arcs, v, arc);
      if (weight > 0) Add(label[arcs.far[arc]], weight, table);
    }
  }

  // A loop has none.
  EDGEWISE_DEVICE static Weight VoteOf(const Arcs& arcs, Index v, Index arc) {
    const Weight weight = WholeWeight(arcs, arc);
    return arcs.far[arc] == arcs.first_own + v ? 0 : weight;
  }

  EDGEWISE_DEVICE Indexes entries() const { return used_; }
  EDGEWISE_DEVICE const Cell& operator[](Index entry) const { return cells_[entry]; }

  template <typename Wanted>
  EDGEWISE_DEVICE void KeepOnly(Wanted is_wanted) {
    const Indexes all = used_;
    used_.last = used_.first;
    for (const Index entry : all) {
      if (is_wanted(cells_[entry])) cells_[used_.last++] = cells_[entry];
    }
  }

 private:
  EDGEWISE_DEVICE void Add(Index label, Weight weight, Indexes table) {
    for (Probe probe(table, label);; probe.Advance()) {
      Index& slot = probe.In(cells_);
      if (slot == 0) {
        cells_[used_.last].label = label;
        cells_[used_.last].weight = weight;
        slot = ++used_.last;
        return;
      }
      if (cells_[slot - 1].label == label) {
        cells_[slot - 1].weight += weight;
        return;
      }
    }
  }

  DeviceSpan<Cell> cells_;
  Indexes used_;
};

// So many voters share a thread and its cells, which then stay in a processor's cache.
inline constexpr Index kVotersPerThread = std::is_same_v<ThisSystem, OnHost> ? 256 : 1;
// One with more arcs is a hub, whose pieces share a tally. That takes atomics, which would cost a
// CPU more than the hub does.
inline constexpr Index kMostVotesPerThread =
    std::is_same_v<ThisSystem, OnHost> ? ~Index{0} : kLongestPiece;

// Where the cells of each thread begin, and then their total. Hubs have none there.
Array<Index> CellsFor(const Network& network, DeviceSpan<VertexId> voters);
// Their places among the voters.
Array<Index> HubsAmong(const Network& network, DeviceSpan<VertexId> voters);

// A row of cells for each hub, with one for each arc. One of those with a label has all its weight,
// and the others have 0.
struct HubTallies {
  HubTallies(const Network& network, DeviceSpan<VertexId> hubs, DeviceSpan<Index> label);

  Array<Index> first;
  RowPieces pieces;
  Array<Tally::Cell> cells;
};

// Each piece sends its winner to the final, and also the hub's own label, which the others are
// measured against.
template <typename Rule>
void PollHubs(const Network& network, DeviceSpan<VertexId> voters, DeviceSpan<Index> label,
              Rule rule, DeviceSpan<Index> choice) {
  const Array<Index> places = HubsAmong(network, voters);
  if (places.size() == 0) return;
  const Array<VertexId> hubs = Gather<VertexId>(network.device, voters, places);
  const HubTallies tallies(network, hubs, label);
  const DeviceSpan<VertexId> hub = hubs;
  const DeviceSpan<Tally::Cell> cell = tallies.cells;
  const Array<Indexes> finals = FoldRows<Indexes>(
      tallies.pieces,
      [=] EDGEWISE_DEVICE(RowPiece piece) {
        const VertexId v = hub[piece.row];
        Tally heat(cell, piece);
        heat.KeepOnly([](const Tally::Cell& one) { return one.weight > 0; });
        const Index winner = rule.Choose(v, heat);
        heat.KeepOnly(
            [&](const Tally::Cell& one) { return one.label == winner || one.label == label[v]; });
        return heat.entries();
      },
      [=] EDGEWISE_DEVICE(Indexes all, Indexes more) {
        for (const Index entry : more) cell[all.last++] = cell[entry];
        return all;
      });
  const DeviceSpan<Index> place = places;
  const DeviceSpan<Indexes> finalists = finals;
  ForEach(hub.size(), [=] EDGEWISE_DEVICE(Index i) {
    choice[place[i]] = rule.Choose(hub[i], Tally(cell, finalists[i]));
  });
}

// What each of these own vertices chooses.
template <typename Rule>
Array<Index> Poll(const Network& network, DeviceSpan<VertexId> voters, DeviceSpan<Index> label,
                  Rule rule) {
  const Array<Index> firsts = CellsFor(network, voters);
  const Array<Tally::Cell> cells(network.device, firsts.Last(network.device));
  Array<Index> choices(network.device, voters.size());
  ForEach(firsts.size() - 1, [=, arcs = network.arcs(), first = firsts.view(), cell = cells.view(),
                              choice = choices.view()] EDGEWISE_DEVICE(Index thread) {
    for (Index i = thread * kVotersPerThread;
         i < (thread + 1) * kVotersPerThread && i < voters.size(); ++i) {
      const Index v = voters[i] - arcs.first_own;
      if (arcs.All(v).size() <= kMostVotesPerThread)
        choice[i] = rule.Choose(voters[i], Tally(arcs, v, label, cell, first[thread]));
    }
  });
  if (network.shard.most_arcs > kMostVotesPerThread)
    PollHubs(network, voters, label, rule, choices);
  return choices;
}

}  // namespace edgewise::algorithms::inline EDGEWISE_SYSTEM::voting
