// Shortest paths by a team, with a thread of a warp for each lane, in three stages:
//
// 1. Settle the distances by label correction. In whatever order that happens, it ends at the same
//    ones. A round relaxes only those within a mean arc of the nearest that is still open, and puts
//    off the others, so that few are relaxed only to be corrected (after Davidson et al. 2014).
// 2. Mark the tight arcs, by the rule of tight_arcs.h, and count those into each vertex. If there
//    are lengths of 0, the rule of fewest_zeros.h then takes some off again.
// 3. Order the vertices: a lane comes to one when it has followed the last of those arcs.
#pragma once

#include <cstdint>
#include <cuda/std/bit>
#include <type_traits>

#include "algorithms/lanes/cuda/frontier.cuh"
#include "algorithms/vocabulary.h"

namespace edgewise::algorithms {

template <typename Length>
class WeightedSearch {
 public:
  __device__ explicit WeightedSearch(Frontier& frontier)
      : frontier_(frontier), graph_(frontier.graph), memory_(frontier.memory) {}

  // Marks the tight arcs, and records the levels. Or fails, if rounding leaves a vertex without a
  // tight arc into it, and lowers `lost`, which is above all edges, to the first that is to blame.
  __device__ bool Run(Batch batch, EdgeId& lost) {
    Settle(batch);
    frontier_.ForEachReached([&](const Piece& piece, LaneMask lanes) { MarkTight(piece, lanes); });
    if (graph_.facts.counts_zeros) KeepFewestZeros(batch);
    if constexpr (kRounded) {
      frontier_.team.Sync();
      frontier_.ForEachReached(
          [&](const Piece& piece, LaneMask lanes) { FindLostEdges(piece, lanes, lost); });
      frontier_.team.Sync();
      if (lost <= graph::kMaxEdges) return false;
    }
    frontier_.RecordLevels(batch, [&](device::Range level) {
      frontier_.ForEachVisit(level,
                             [&](const Piece& piece, LaneMask lanes) { Follow(piece, lanes); });
    });
    return true;
  }

  // The first stage alone.
  //
  // Rounds take turns with two cells for the nearest open distance: one is read, and then reset,
  // while the other is lowered.
  __device__ void Settle(Batch batch) {
    Word* const nearest = memory_.counters->nearest;
    if (device::Team::thread() < batch.size) DistanceBits(batch.first + device::Lane()) = 0;
    if (device::Team::is_leader()) nearest[0] = 0, nearest[1] = kUnreached;
    frontier_.TouchSources(batch);
    frontier_.team.Sync();
    for (int turn = 0;; turn = 1 - turn) {
      const auto from = static_cast<Bits>(nearest[turn]);
      const device::Range round = frontier_.Advance(0);
      if (round.size() == 0) return;
      frontier_.ForgetVisits();
      if (device::Team::is_leader()) nearest[turn] = kUnreached;

      const Length horizon = LengthOf(from) + static_cast<Length>(graph_.facts.mean_length);
      Bits open = kUnreached;
      frontier_.ForEachVisit(
          round, [&](const Piece& piece, LaneMask lanes) { Relax(piece, lanes, horizon, open); });
      open = device::AcrossWarp(open, [](Bits a, Bits b) { return a < b ? a : b; });
      if (device::Lane() == 0 && open != kUnreached) atomicMin(&nearest[1 - turn], Word{open});
      frontier_.team.Sync();
    }
  }

  // Of the thread's own lane, which has come to `v`.
  __device__ Length Distance(VertexId v) const { return LengthOf(DistanceBits(v)); }

  __device__ void Clear() {
    frontier_.Clear([&](VertexId v) {
      if (device::Lane() >= memory_.width) return;
      DistanceBits(v) = kUnreached;
      Waiting(v) = 0;
    });
  }

 private:
  // Lengths are not negative, so they are ordered as their bits are, and integer atomics serve.
  using Bits = std::conditional_t<sizeof(Length) == sizeof(Word), Word, std::uint32_t>;
  static constexpr Bits kUnreached = ~Bits{0};
  static constexpr std::uint32_t kNoWay = ~0U;  // For a count of zeros.
  static constexpr bool kRounded = std::is_floating_point_v<Length>;

  __device__ static Bits BitsOf(Length length) { return cuda::std::bit_cast<Bits>(length); }
  __device__ static Length LengthOf(Bits bits) { return cuda::std::bit_cast<Length>(bits); }

  __device__ Length ArcLength(ArcId arc) const {
    if constexpr (kRounded) {
      return graph_.double_lengths[arc];
    } else if constexpr (sizeof(Length) == sizeof(Word)) {
      return graph_.int64_lengths[arc];
    } else {
      return graph_.int32_lengths[arc];
    }
  }

  // These three are of the thread's own lane.
  __device__ Bits& DistanceBits(VertexId v) const {
    if constexpr (sizeof(Length) == sizeof(Word)) {
      return memory_.long_distances[memory_.Cell(v, device::Lane())];
    } else {
      return memory_.short_distances[memory_.Cell(v, device::Lane())];
    }
  }
  __device__ Bits CurrentBits(VertexId v) const {
    return device::DeviceAtomic<Bits>(DistanceBits(v)).load(cuda::memory_order_relaxed);
  }
  __device__ std::uint32_t& Waiting(VertexId v) const {
    return memory_.waiting[memory_.Cell(v, device::Lane())];
  }

  // For a whole warp: has the lanes of the threads that say so come to `v` in the next level.
  __device__ void TouchIf(bool own_lane_comes, VertexId v) {
    const LaneMask lanes = __ballot_sync(device::kWholeWarp, own_lane_comes);
    if (lanes != 0 && device::Lane() == 0) frontier_.Touch(v, lanes);
  }

  template <typename Take>
  __device__ void ForEachArc(const Piece& piece, LaneMask lanes, Take take) const {
    const auto read = [&](ArcId arc) { return Step{graph_.head[arc], lanes}; };
    ForEachStep({piece.out_begin, piece.out_end}, read, take);
  }

  // Lowers `open` to the least distance that it leaves for a later round.
  __device__ void Relax(const Piece& piece, LaneMask lanes, Length horizon, Bits& open) {
    const Length distance = HasOwnLane(lanes) ? LengthOf(CurrentBits(piece.vertex)) : 0;
    const bool is_put_off = distance > horizon;
    if (is_put_off && BitsOf(distance) < open) open = BitsOf(distance);
    const LaneMask put_off = __ballot_sync(device::kWholeWarp, is_put_off);
    if (put_off != 0 && device::Lane() == 0) frontier_.Touch(piece.vertex, put_off);

    ForEachArc(piece, lanes & ~put_off, [&](ArcId arc, Step step) {
      const Bits offered = HasOwnLane(step.lanes) ? BitsOf(distance + ArcLength(arc)) : kUnreached;
      const bool is_better = offered != kUnreached && offered < CurrentBits(step.vertex) &&
                             offered < atomicMin(&DistanceBits(step.vertex), offered);
      if (is_better && offered < open) open = offered;
      TouchIf(is_better, step.vertex);
    });
  }

  __device__ bool IsTight(Length near, Length length, Length far) const {
    if constexpr (kRounded) {
      return (near < far || length == 0) && near + length <= far * (1 + graph_.facts.tie_tolerance);
    } else {
      return near + length == far;
    }
  }

  __device__ void MarkTight(const Piece& piece, LaneMask lanes) {
    const Length near = HasOwnLane(lanes) ? LengthOf(DistanceBits(piece.vertex)) : 0;
    ForEachArc(piece, lanes, [&](ArcId arc, Step step) {
      const bool is_tight =
          HasOwnLane(lanes) && IsTight(near, ArcLength(arc), LengthOf(DistanceBits(step.vertex)));
      if (is_tight) atomicAdd(&Waiting(step.vertex), 1U);
      const LaneMask tight = __ballot_sync(device::kWholeWarp, is_tight);
      if (device::Lane() == 0) memory_.tight[arc] = tight;
    });
  }

  // The counts of tight arcs lend their cells to those of zeros, and are then taken anew.
  __device__ void KeepFewestZeros(Batch batch) {
    FillWaiting([&](VertexId v) { return v == batch.first + device::Lane() ? 0 : kNoWay; });
    frontier_.TouchSources(batch);
    for (auto round = frontier_.Advance(0); round.size() > 0; round = frontier_.Advance(0)) {
      frontier_.ForgetVisits();
      frontier_.ForEachVisit(round,
                             [&](const Piece& piece, LaneMask lanes) { OfferZeros(piece, lanes); });
    }
    frontier_.ForEachReached([&](const Piece& piece, LaneMask lanes) { DropZeros(piece, lanes); });
    FillWaiting([](VertexId) { return 0U; });
    frontier_.ForEachReached([&](const Piece& piece, LaneMask lanes) {
      frontier_.ForEachStepOut(piece, lanes, [&](ArcId, Step step) {
        if (HasOwnLane(step.lanes)) atomicAdd(&Waiting(step.vertex), 1U);
      });
    });
  }

  template <typename Value>
  __device__ void FillWaiting(Value value_of) {
    frontier_.team.Sync();
    frontier_.ForEachReached([&](const Piece& piece, LaneMask lanes) {
      if (piece.index == 0 && HasOwnLane(lanes)) Waiting(piece.vertex) = value_of(piece.vertex);
    });
    frontier_.team.Sync();
  }

  __device__ std::uint32_t ZerosAfter(std::uint32_t zeros, ArcId arc) const {
    return zeros + (ArcLength(arc) == 0 ? 1 : 0);
  }

  __device__ void OfferZeros(const Piece& piece, LaneMask lanes) {
    const std::uint32_t zeros = HasOwnLane(lanes)
                                    ? device::DeviceAtomic<std::uint32_t>(Waiting(piece.vertex))
                                          .load(cuda::memory_order_relaxed)
                                    : 0;
    frontier_.ForEachStepOut(piece, lanes, [&](ArcId arc, Step step) {
      const std::uint32_t offered = ZerosAfter(zeros, arc);
      TouchIf(HasOwnLane(step.lanes) && offered < atomicMin(&Waiting(step.vertex), offered),
              step.vertex);
    });
  }

  __device__ void DropZeros(const Piece& piece, LaneMask lanes) {
    const std::uint32_t zeros = HasOwnLane(lanes) ? Waiting(piece.vertex) : kNoWay;
    frontier_.ForEachStepOut(piece, lanes, [&](ArcId arc, Step step) {
      const bool stays = HasOwnLane(step.lanes) && zeros != kNoWay &&
                         ZerosAfter(zeros, arc) == Waiting(step.vertex);
      const LaneMask tight = __ballot_sync(device::kWholeWarp, stays);
      // By the thread that has read it, since a ballot orders no memory.
      if (device::Lane() == (arc - piece.out_begin) % device::kWarpThreads)
        memory_.tight[arc] = tight;
    });
  }

  __device__ void FindLostEdges(const Piece& piece, LaneMask lanes, EdgeId& lost) const {
    const Length near = HasOwnLane(lanes) ? LengthOf(DistanceBits(piece.vertex)) : 0;
    ForEachArc(piece, lanes, [&](ArcId arc, Step step) {
      if (HasOwnLane(lanes) && ArcLength(arc) > 0 && near + ArcLength(arc) == near &&
          DistanceBits(step.vertex) == BitsOf(near) && Waiting(step.vertex) == 0) {
        atomicMin(&lost, graph_.edge[arc]);
      }
    });
  }

  __device__ void Follow(const Piece& piece, LaneMask lanes) {
    frontier_.ForEachStepOut(piece, lanes, [&](ArcId, Step step) {
      TouchIf(HasOwnLane(step.lanes) && atomicSub(&Waiting(step.vertex), 1U) == 1, step.vertex);
    });
  }

  Frontier& frontier_;
  const DeviceGraph& graph_;
  const SearchMemory& memory_;
};

}  // namespace edgewise::algorithms
