// The graph as the sources of one cell see it.
//
// A shortest path from the cell leaves its open members at a vertex of some separator, an exit, and
// is a shortest path of that exit from there on. So an arc that is tight for no exit is dropped,
// and a vertex that has just one arc in after that is folded into its tail. What is left are the
// nodes: the cell, its exits, and the few vertices whose way in still depends on the source.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "algorithms/dissection/cell.h"
#include "algorithms/lanes/farness.h"
#include "algorithms/lanes/lane_graph.h"

namespace edgewise::algorithms::dissection {

inline constexpr VertexId kNoNode = ~VertexId{0};

// What the searches from one batch of a separator have found: for each arc, the lanes whose
// shortest paths may take it. On most arcs they all agree.
struct Survey {
  using Word = std::uint64_t;
  static constexpr std::size_t kWordBits = 64;
  struct Dispute {
    ArcId arc;
    LaneMask lanes;
  };

  explicit Survey(std::size_t arc_count = 0) : by_all(arc_count / kWordBits + 1) {}

  // Once for each arc at most. `all` are the lanes that have a source.
  void Note(ArcId arc, LaneMask lanes, LaneMask all) {
    by_all[arc / kWordBits] |= Word{lanes == all} << arc % kWordBits;
    if (lanes != 0 && lanes != all) disputes.push_back({arc, lanes});
  }

  std::array<VertexId, kMaxLanes> source{};  // By lane: its node, or kNoNode.
  std::vector<Word> by_all;                  // A bit for each arc.
  std::vector<Dispute> disputes;
};

// How a stage follows from the one around it, in whose numbers all this is.
struct Origin {
  struct Fold {
    VertexId node;
    ArcId arc;      // The only way to it.
    VertexId root;  // In the inner stage: the node that it has become part of.
  };

  std::vector<VertexId> node;  // By node of the inner stage.
  std::vector<ArcId> arc;   // By arc of the inner stage: the last of the path that it stands for.
  std::vector<Fold> folds;  // Each after that of its tail.
};

struct Stage {
  VertexId size() const { return static_cast<VertexId>(vertex.size()); }

  LaneGraph graph;               // Each arc is an edge of its own.
  std::vector<VertexId> tail;    // By arc.
  std::vector<VertexId> vertex;  // By node.
  std::vector<Crowd> crowds;     // By node: with all that has been folded into it.
  std::vector<Survey> surveys;
  std::vector<VertexId> order;  // All nodes, nearest to the cell first. Else they are numbered so.
  Origin origin;
};

// The stage around all cells. `targets` is by vertex.
Stage WholeStage(const LaneGraph& graph, std::span<const std::uint32_t> targets);

// The stage of `cell`, whose exits `outer` has surveyed. Its first nodes are the members, in
// this order. No arc gets a new tail unless it is longer than `margin`.
// Only a fork, which has cells inside it, gets the surveys of its exits.
Stage Shrink(const Stage& outer, const Cell& cell, std::span<const VertexId> members, double margin,
             bool is_fork);

}  // namespace edgewise::algorithms::dissection
