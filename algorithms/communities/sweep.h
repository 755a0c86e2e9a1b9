// Vertices that choose among the labels of their neighbours. Only for NAME.thrust.cc.
//
// If all chose at once, two neighbours could swap labels for ever. So a sweep has sixteen turns,
// which are drawn by lot, and each turn sees what those before it chose. The lot depends on the
// numbers of the vertices alone, so the ranks change nothing.
//
// A *rule* has these two, for kernels:
//
//   Index Choose(VertexId v, const Tally& heard) const;  // The label that it is to have.
//   void Note(VertexId v, Index from, Index to) const;   // On every rank, once it has changed.
#pragma once

#include "algorithms/communities/network.h"
#include "algorithms/partitioned/program.h"
#include "common/random.h"

namespace edgewise::algorithms::inline EDGEWISE_SYSTEM::voting {

// The weight of the arcs from one vertex to each label, in the order that they are first heard.
class Tally {
 public:
  struct Cell {
    Weight weight;
    Index label;
    Index slots[2];  // NOLINT(modernize-avoid-c-arrays): a hash table of the cells, from 1
  };

  // It may use a cell for each arc, from `first` on.
  EDGEWISE_DEVICE Tally(const Arcs& arcs, Index v, DeviceSpan<Index> label, DeviceSpan<Cell> cells,
                        Index first)
      : cells_(cells), used_{first, first} {
    const std::uint64_t size = arcs.All(v).size();
    for (Index i = first; i < first + size; ++i) cells[i].slots[0] = cells[i].slots[1] = 0;
    for (const Index arc : arcs.All(v)) {
      const Weight weight = WholeWeight(arcs, arc);
      if (arcs.far[arc] != arcs.first_own + v && weight > 0)
        Add(label[arcs.far[arc]], weight, size);
    }
  }

  EDGEWISE_DEVICE Indexes entries() const { return used_; }
  EDGEWISE_DEVICE const Cell& operator[](Index entry) const { return cells_[entry]; }

 private:
  EDGEWISE_DEVICE void Add(Index label, Weight weight, std::uint64_t size) {
    const Index hash = label * 0x9E3779B1U;
    for (std::uint64_t at = hash * size >> 31U;; at = at + 1 < 2 * size ? at + 1 : 0) {
      Index& slot = cells_[used_.first + at / 2].slots[at % 2];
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

// Where the cells of each thread begin, and then their total.
Array<Index> CellsFor(const Network& network, DeviceSpan<VertexId> voters);

// What each of these own vertices chooses, all at once.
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
      const Tally heard(arcs, voters[i] - arcs.first_own, label, cell, first[thread]);
      choice[i] = rule.Choose(voters[i], heard);
    }
  });
  return choices;
}

// Of each sixteen vertices in a row, one has each turn.
struct Lot {
  static constexpr Index kTurns = 16;

  constexpr Index TurnOf(VertexId v) const { return (v + Shift(v / kTurns)) % kTurns; }
  constexpr VertexId VoterOf(Index block, Index turn) const {
    return block * kTurns + (turn - Shift(block)) % kTurns;
  }
  constexpr Index Shift(Index block) const { return static_cast<Index>(Draw(key, block)); }

  std::uint64_t key = 0;
};

struct Move {
  VertexId vertex;
  Index label;
};

// Those of this turn that are own, and not at rest.
Array<VertexId> VotersOf(const Network& network, Lot lot, Index turn, DeviceSpan<Index> is_at_rest);
// Of all ranks.
Array<Move> MovesAmong(const Network& network, DeviceSpan<VertexId> voters,
                       DeviceSpan<Index> choice, DeviceSpan<Index> label);

// Both arrays are by vertex of the graph. Returns how many vertices have moved.
template <typename Rule>
std::size_t Sweep(const Network& network, Lot lot, DeviceSpan<Index> is_at_rest,
                  DeviceSpan<Index> label, Rule rule) {
  std::size_t count = 0;
  for (Index turn = 0; turn < Lot::kTurns; ++turn) {
    const Array<VertexId> voters = VotersOf(network, lot, turn, is_at_rest);
    const Array<Move> moves =
        MovesAmong(network, voters, Poll(network, voters, label, rule), label);
    ForEach(moves.size(), [=, move = moves.view()] EDGEWISE_DEVICE(Index i) {
      rule.Note(move[i].vertex, label[move[i].vertex], move[i].label);
      label[move[i].vertex] = move[i].label;
    });
    count += moves.size();
  }
  return count;
}

// By vertex of the graph, but right only for the own: 0 if a neighbour has moved to another label
// than its own, and else 1.
Array<Index> AtRestAfter(const Network& network, DeviceSpan<Index> before, DeviceSpan<Index> after);

// The labels of all vertices between two sweeps, and which own ones are at rest.
struct Standing {
  Standing(const Network& network, Array<Index> labels)
      : label(std::move(labels)), is_at_rest(Filled<Index>(network.device, label.size(), 0)) {}
  Standing(const Network& network, const Snapshot& snapshot);

  // That of a snapshot.
  Bytes ByVertex(const Network& network) const;

  Array<Index> label;
  Array<Index> is_at_rest;
};

}  // namespace edgewise::algorithms::inline EDGEWISE_SYSTEM::voting
