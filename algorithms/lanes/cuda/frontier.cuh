// The queues of a search by a team, and what the search leaves behind: levels of visits, in which
// each lane comes to a vertex only after it has come to the tails of all its tight arcs.
//
// The order within a level is that of the atomics, so nothing may depend on it.
#pragma once

#include <cstdint>

#include "algorithms/lanes/cuda/launches.h"
#include "algorithms/vocabulary.h"
#include "device/cuda/team.cuh"

namespace edgewise::algorithms {

__device__ inline bool HasOwnLane(LaneMask lanes) { return (lanes & LaneBit(device::Lane())) != 0; }

// Null when there are none left. Teams with quick batches take more.
__device__ inline BatchOrder* TakeOrder(const Dispatch& dispatch, device::Team& team) {
  if (device::Team::is_leader()) dispatch.current[0] = atomicAdd(&dispatch.next[0], 1U);
  team.Sync();
  const std::uint32_t taken = dispatch.current[0];
  if (taken >= dispatch.orders.size()) return nullptr;
  if (device::Team::is_leader()) device::Probe(device::Event::kBatch);
  return &dispatch.orders[taken];
}

// Some lanes go along an arc, to or from this vertex.
struct Step {
  VertexId vertex = 0;
  LaneMask lanes = 0;
};

// For a whole warp. Its threads each `read` the step of one arc; then all of them together `take`
// each step that has lanes, in the order of the arcs.
template <typename Read, typename Take>
__device__ void ForEachStep(device::Range arcs, Read read, Take take) {
  for (std::uint32_t done = 0; done < arcs.size(); done += device::kWarpThreads) {
    const std::uint32_t first = arcs.begin + done;
    const Step own = done + device::Lane() < arcs.size() ? read(first + device::Lane()) : Step();
    for (std::uint32_t left = __ballot_sync(device::kWholeWarp, own.lanes != 0); left != 0;
         left &= left - 1) {
      const int i = __ffs(static_cast<int>(left)) - 1;
      take(first + i, Step{__shfl_sync(device::kWholeWarp, own.vertex, i),
                           __shfl_sync(device::kWholeWarp, own.lanes, i)});
    }
  }
}

// Every thread of the team has one.
class Frontier {
 public:
  __device__ Frontier(const DeviceGraph& lane_graph, const SearchMemory& own_memory)
      : graph(lane_graph),
        memory(own_memory),
        team(memory.counters->arrivals),
        touched_(memory.touched, memory.counters->touched),
        reached_(memory.reached, memory.counters->reached),
        visits_(memory.visits, memory.counters->visits) {}

  // Any thread, between levels: has these lanes come to `v` in the next one.
  __device__ void Touch(VertexId v, LaneMask lanes) {
    if (atomicOr(&memory.coming[v], lanes) == 0) touched_[touched_.Grow(1)] = v;
  }

  __device__ void TouchSources(Batch batch) {
    if (device::Team::thread() < batch.size)
      Touch(batch.first + device::Team::thread(), LaneBit(device::Team::thread()));
  }

  // Turns the vertices that were touched into visits, from `begin` on, and returns those.
  __device__ device::Range Advance(std::uint32_t begin) {
    team.Sync();
    device::Team::Deal<1>({0, touched_.size()}, [&](std::uint32_t i) { Admit(touched_[i]); });
    touched_.Clear();
    team.Sync();
    return {begin, visits_.size()};
  }

  // Makes room for other visits. These can be read until the next Advance.
  __device__ void ForgetVisits() { visits_.Clear(); }

  // Records the levels that spread from the sources, as `expand` touches what each level leads to.
  template <typename Expand>
  __device__ void RecordLevels(Batch batch, Expand expand) {
    TouchSources(batch);
    level_count_ = 0;
    for (device::Range level = Advance(0); level.size() > 0; level = Advance(level.end)) {
      if (device::Team::is_leader()) memory.level_end[level_count_] = level.end;
      ++level_count_;
      expand(level);
    }
  }

  __device__ std::uint32_t level_count() const { return level_count_; }
  __device__ device::Range level(std::uint32_t i) const {
    return {i == 0 ? 0 : memory.level_end[i - 1], memory.level_end[i]};
  }

  // Each calls `action` with a piece and its lanes, in `kThreads` threads together.
  template <std::uint32_t kThreads = device::kWarpThreads, typename Action>
  __device__ void ForEachVisit(device::Range level, Action action) const {
    device::Team::Deal<kThreads>(level, [&](std::uint32_t i) {
      const Visit visit = visits_[i];
      const Piece piece = graph.pieces[visit.piece];
      if (threadIdx.x % kThreads == 0) device::ProbeVisit(visit.lanes);
      action(piece, visit.lanes);
    });
  }
  template <typename Action>
  __device__ void ForEachReached(Action action) const {
    device::Team::Deal<device::kWarpThreads>({0, reached_.size()}, [&](std::uint32_t i) {
      const Piece piece = graph.pieces[reached_[i]];
      action(piece, memory.seen[piece.vertex]);
    });
  }

  // For a whole warp: takes the tight arcs out of a piece or into it, in so far as of these lanes.
  template <typename Take>
  __device__ void ForEachStepOut(const Piece& piece, LaneMask lanes, Take take) const {
    const auto read = [&](ArcId arc) { return Step{graph.head[arc], memory.tight[arc] & lanes}; };
    ForEachStep({piece.out_begin, piece.out_end}, read, take);
  }
  template <typename Take>
  __device__ void ForEachStepIn(const Piece& piece, LaneMask lanes, Take take) const {
    const auto read = [&](std::uint32_t i) {
      const InArc in = graph.in[i];
      return Step{in.tail, memory.tight[in.arc] & lanes};
    };
    ForEachStep({piece.in_begin, piece.in_end}, read, take);
  }

  // Undoes the search, in time for what it reached. A warp calls `reset` with each of those
  // vertices. The team must Sync before it searches again.
  template <typename Reset>
  __device__ void Clear(Reset reset) {
    team.Sync();
    device::Team::Deal<device::kWarpThreads>({0, reached_.size()}, [&](std::uint32_t i) {
      const Piece piece = graph.pieces[reached_[i]];
      for (std::uint32_t k = device::Lane(); k < piece.out_end - piece.out_begin;
           k += device::kWarpThreads)
        memory.tight[piece.out_begin + k] = 0;
      if (piece.index != 0) return;
      if (device::Lane() == 0) memory.seen[piece.vertex] = 0;
      reset(piece.vertex);
    });
    reached_.Clear();
    visits_.Clear();
  }

  const DeviceGraph& graph;
  const SearchMemory& memory;
  device::Team team;

 private:
  __device__ void Admit(VertexId v) {
    const LaneMask lanes = memory.coming[v];
    const LaneMask before = memory.seen[v];
    memory.coming[v] = 0;
    memory.seen[v] = before | lanes;

    const device::Range pieces{graph.first_piece[v], graph.first_piece[v + 1]};
    std::uint32_t place = visits_.Grow(pieces.size());
    for (std::uint32_t piece = pieces.begin; piece < pieces.end; ++piece)
      visits_[place++] = {piece, lanes};
    if (before != 0) return;
    device::Probe(device::Event::kVertex);
    place = reached_.Grow(pieces.size());
    for (std::uint32_t piece = pieces.begin; piece < pieces.end; ++piece) reached_[place++] = piece;
  }

  device::TeamList<VertexId> touched_;
  device::TeamList<std::uint32_t> reached_;
  device::TeamList<Visit> visits_;
  std::uint32_t level_count_ = 0;
};

}  // namespace edgewise::algorithms
