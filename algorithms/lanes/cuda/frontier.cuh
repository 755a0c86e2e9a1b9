// What a team's search leaves behind: the vertices that it reached, the tight arcs, and levels of
// visits, in which each lane comes to a vertex only after it has come to the tails of all its tight
// arcs. A search with rows records them last level first.
//
// Which visits a level has depends on the graph and the batch alone. Their order within it is that
// of the atomics, so nothing may depend on that.
#pragma once

#include <cstdint>

#include "algorithms/lanes/cuda/search_memory.h"
#include "algorithms/lanes/cuda/steps.cuh"
#include "algorithms/vocabulary.h"
#include "device/cuda/team.cuh"

namespace edgewise::algorithms {

// Every thread of the team has one.
class Frontier {
 public:
  __device__ Frontier(const DeviceGraph& lane_graph, const SearchMemory& own_memory)
      : graph(lane_graph),
        memory(own_memory),
        team(memory.counters->arrivals),
        near(memory.near, memory.counters->near),
        reached_(memory.reached, memory.counters->reached),
        visits_(memory.visits, memory.counters->visits) {}

  // Any thread: appends `item_of` each piece of `v`.
  template <typename Item, typename ItemOf>
  __device__ void AddPieces(device::TeamList<Item>& list, VertexId v, ItemOf item_of) const {
    const device::Range pieces = graph.has_hubs()
                                     ? device::Range{graph.first_piece[v], graph.first_piece[v + 1]}
                                     : device::Range{v, v + 1};
    std::uint32_t place = list.Grow(pieces.size());
    for (std::uint32_t piece = pieces.begin; piece < pieces.end; ++piece)
      list[place++] = item_of(piece);
  }

  // Reached vertices

  // Any thread, once for each.
  __device__ void Reach(VertexId v) {
    device::Probe(device::Event::kVertex);
    AddPieces(reached_, v, [](std::uint32_t piece) { return piece; });
  }

  // Calls `action` with each of their pieces, in `kThreads` threads together.
  template <std::uint32_t kThreads = device::kWarpThreads, typename Action>
  __device__ void ForEachReached(Action action) const {
    device::Team::Deal<kThreads>({0, reached_.size()}, [&](std::uint32_t i) {
      const Piece piece = graph.pieces[reached_[i]];
      action(piece);
    });
  }

  // Levels

  __device__ void ForgetLevels() {
    visits_.Clear();
    level_count_ = 0;
    level_begin_ = 0;
  }

  // Any thread.
  __device__ void AddVisit(VertexId v, LaneMask lanes) {
    AddPieces(visits_, v, [&](std::uint32_t piece) { return Visit{piece, lanes}; });
  }

  // After a Sync: makes a level of the visits that were added, if there are any, and returns them.
  __device__ device::Range CloseLevel() {
    const device::Range level{level_begin_, visits_.size()};
    if (level.size() == 0) return level;
    if (device::Team::is_leader()) memory.level_end[level_count_] = level.end;
    ++level_count_;
    level_begin_ = level.end;
    return level;
  }

  __device__ std::uint32_t level_count() const { return level_count_; }
  __device__ device::Range level(std::uint32_t i) const {
    return {i == 0 ? 0 : memory.level_end[i - 1], memory.level_end[i]};
  }
  __device__ device::Range all_levels() const { return {0, level_begin_}; }

  // Calls `action` with a piece and its lanes, in `kThreads` threads together.
  template <std::uint32_t kThreads = device::kWarpThreads, typename Action>
  __device__ void ForEachVisit(device::Range level, Action action) const {
    device::Team::Deal<kThreads>(level, [&](std::uint32_t i) {
      const Visit visit = visits_[i];
      const Piece piece = graph.pieces[visit.piece];
      if (threadIdx.x % kThreads == 0) device::ProbeVisit(visit.lanes);
      action(piece, visit.lanes);
    });
  }

  // Floods: each level is of all that the one before has touched

  // Any thread: has these lanes come to `v` in the next level.
  __device__ void Touch(VertexId v, LaneMask lanes) {
    if (atomicOr(&memory.coming[v], lanes) == 0) near.Add(v);
  }

  // From what was touched. One thread is told that lanes `arrive` at a vertex, and then `expand`
  // gets its pieces.
  template <std::uint32_t kThreads, typename Arrive, typename Expand>
  __device__ void Flood(Arrive arrive, Expand expand) {
    while (true) {
      team.Sync();
      device::Team::Deal<1>({0, near.size()}, [&](std::uint32_t i) {
        const VertexId v = near[i];
        const LaneMask lanes = memory.coming[v];
        memory.coming[v] = 0;
        arrive(v, lanes);
        AddVisit(v, lanes);
      });
      near.Clear();
      team.Sync();
      const device::Range level = CloseLevel();
      if (level.size() == 0) return;
      ForEachVisit<kThreads>(level, expand);
    }
  }

  // Arcs. For a whole warp, as ForEachStep

  template <typename... Actions>
  __device__ void ForEachArcOut(const Piece& piece, LaneMask lanes, Actions... actions) const {
    const auto read = [&](ArcId arc) { return Step{graph.head[arc], lanes}; };
    if (lanes != 0) ForEachStep({piece.out_begin, piece.out_end}, read, actions...);
  }

  // These two take the tight ones, in so far as of these lanes.
  template <typename... Actions>
  __device__ void ForEachStepOut(const Piece& piece, LaneMask lanes, Actions... actions) const {
    const auto read = [&](ArcId arc) { return Step{graph.head[arc], memory.tight[arc] & lanes}; };
    ForEachStep({piece.out_begin, piece.out_end}, read, actions...);
  }
  template <typename... Actions>
  __device__ void ForEachStepIn(const Piece& piece, LaneMask lanes, Actions... actions) const {
    const auto read = [&](std::uint32_t i) {
      const InArc in = graph.in[i];
      return Step{in.tail, memory.tight[in.arc] & lanes};
    };
    ForEachStep({piece.in_begin, piece.in_end}, read, actions...);
  }

  // Undoes the search, in time for what it reached. A warp calls `reset` with each of those
  // vertices. If they are many, that costs more than to `wipe` all, which the whole team calls.
  // It must Sync before it searches again.
  template <typename Reset, typename Wipe>
  __device__ void Clear(Reset reset, Wipe wipe) {
    team.Sync();
    if (reached_.size() > graph.pieces.size() / 2) {
      device::Team::Fill(memory.tight, LaneMask{0});
      wipe();
    } else {
      ForEachReached([&](const Piece& piece) {
        const std::uint32_t arcs = memory.tight.size() == 0 ? 0 : piece.out_end - piece.out_begin;
        for (std::uint32_t k = device::Lane(); k < arcs; k += device::kWarpThreads)
          memory.tight[piece.out_begin + k] = 0;
        if (piece.index == 0) reset(piece.vertex);
      });
    }
    reached_.Clear();
    ForgetLevels();
  }

  const DeviceGraph& graph;
  const SearchMemory& memory;
  device::Team team;
  device::TeamList<VertexId> near;  // Those whose turn is next.

 private:
  device::TeamList<std::uint32_t> reached_;
  device::TeamList<Visit> visits_;
  std::uint32_t level_count_ = 0;
  std::uint32_t level_begin_ = 0;  // Of the visits that are in no level yet.
};

}  // namespace edgewise::algorithms
