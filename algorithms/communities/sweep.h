// Vertices that choose among the labels of their neighbours. Only for NAME.thrust.cc.
//
// If all chose at once, two neighbours could swap labels for ever. So a sweep has sixteen turns,
// which are drawn by lot, and each turn sees what those before it chose. The lot depends on the
// numbers of the vertices alone, so the ranks change nothing.
//
// Beside what poll.h asks of a rule, it has this:
//
//   void Note(VertexId v, Index from, Index to) const;   // On every rank, once it has changed.
#pragma once

#include "algorithms/communities/poll.h"
#include "algorithms/partitioned/program.h"
#include "common/random.h"

namespace edgewise::algorithms::inline EDGEWISE_SYSTEM::voting {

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
