// Shortest paths by a team, with a row of distances for each vertex, and a thread of a warp for
// each lane. It is for lengths, for graphs as deep as a mesh, and for questions about distance.
//
// 1. Settle the distances, in a sweep.
// 2. Mark the tight arcs, by the rule of tight_arcs.h. If there are lengths of 0, a second sweep
//    counts those, and the rule of fewest_zeros.h takes some arcs off again.
// 3. Put the vertices in a backward order.
#pragma once

#include <cstdint>
#include <type_traits>

#include "algorithms/lanes/cuda/backward_order.cuh"
#include "algorithms/lanes/cuda/frontier.cuh"
#include "algorithms/lanes/cuda/rows.cuh"
#include "algorithms/lanes/cuda/sweep.cuh"
#include "algorithms/vocabulary.h"

namespace edgewise::algorithms {

template <typename LengthType>
class RowSearch {
 public:
  using Length = LengthType;
  static constexpr bool kHasRows = true;

  __device__ explicit RowSearch(Frontier& frontier)
      : sweep(frontier),
        frontier_(frontier),
        graph_(frontier.graph),
        memory_(frontier.memory),
        distances_(memory_.distances),
        zeros_(memory_.zeros) {}

  // All three stages, for the paths to where a thread says that its lane `is_wanted`. Fails if
  // rounding leaves a vertex without a tight arc into it, and lowers `lost`, which is above all
  // edges, to the first that is to blame.
  template <typename IsWanted>
  __device__ bool Run(Batch batch, EdgeId& lost, IsWanted is_wanted) {
    Settle(batch);
    BackwardOrder order(frontier_, sweep);
    const auto enlist = [&](const Piece& piece, Length distance, std::uint32_t tight_arcs) {
      const bool has_come = distance < kFar<Length>;
      order.Enlist(piece, device::Vote(has_come), has_come && is_wanted(piece.vertex, distance),
                   tight_arcs);
    };
    if (graph_.facts.counts_zeros || graph_.facts.has_negligible_length) {
      MarkTightArcs(batch);
      if (graph_.facts.has_negligible_length && HasLostAnEdge(lost)) return false;
      frontier_.ForEachReached(
          [&](const Piece& piece) { enlist(piece, Distance(piece.vertex), CountTight(piece)); });
    } else {
      frontier_.ForEachReached([&](const Piece& piece) {
        const Length distance = Distance(piece.vertex);
        enlist(piece, distance, MarkTight(piece, distance));
      });
    }
    order.Run();
    return true;
  }

  // The first stage alone.
  __device__ void Settle(Batch batch) {
    Start(batch, distances_);
    const auto beyond = graph_.facts.horizon.As<Length>();
    sweep.Run([&](const Piece& piece, LaneMask lanes) {
      const Length near = HasOwnLane(lanes) ? distances_.Get(piece.vertex) : kFar<Length>;
      const auto offer = [&](ArcId arc, Step step) {
        const Length offered = near + ArcLength(arc);
        const bool is_better =
            HasOwnLane(step.lanes) && offered < beyond && offered < distances_.Get(step.vertex);
        return Lower(distances_, step.vertex, is_better, offered, offered);
      };
      frontier_.ForEachArcOut(piece, LanesThatGoOn(near), offer, Waker());
    });
  }

  // The second alone.
  __device__ void MarkTightArcs(Batch batch) {
    frontier_.ForEachReached([&](const Piece& piece) { MarkTight(piece, Distance(piece.vertex)); });
    if (graph_.facts.counts_zeros) KeepFewestZeros(batch);
    frontier_.team.Sync();
  }

  // Of the thread's own lane; kFar, if that has not come.
  __device__ Length Distance(VertexId v) const {
    return device::Lane() < memory_.width ? distances_.Get(v) : kFar<Length>;
  }
  __device__ bool IsReached(VertexId v) const { return sweep.IsReached(v); }
  __device__ bool HasCome(VertexId v, std::uint32_t lane) const {
    return distances_.Get(v, lane) < kFar<Length>;
  }

  __device__ Length ArcLength(ArcId arc) const {
    if constexpr (kRounded) {
      return graph_.double_lengths[arc];
    } else if constexpr (sizeof(Length) == sizeof(Word)) {
      return graph_.int64_lengths[arc];
    } else {
      return graph_.facts.counts_hops ? 1 : graph_.int32_lengths[arc];
    }
  }

  // These two are for the steps of a sweep. The first is for a whole warp, whose threads say
  // whether their `label` is better, and at what distance that is due.
  template <typename Label>
  __device__ Sweep::Lowered Lower(const DistanceRows<Label>& labels, VertexId v, bool is_better,
                                  Label label, Length due) const {
    const Sweep::Lowered lowered = sweep.Tell(is_better, static_cast<double>(due));
    if (lowered.lanes != 0) labels.Lower(v, is_better, label);
    return lowered;
  }
  __device__ auto Waker() {
    return [this](std::uint32_t, Step step, Sweep::Lowered to) { sweep.Wake(step.vertex, to); };
  }

  __device__ void Clear() {
    const auto reset = [&](VertexId v) {
      distances_.Reset(v);
      zeros_.Reset(v);
      if (device::Lane() == 0) sweep.Reset(v);
    };
    frontier_.Clear(reset, [&] {
      distances_.ResetAll();
      zeros_.ResetAll();
      sweep.ResetAll();
    });
    sweep.EndBatch();
  }

  Sweep sweep;

 private:
  static constexpr bool kRounded = std::is_floating_point_v<Length>;

  // Has a sweep begin at the sources, with labels of 0.
  template <typename Label>
  __device__ void Start(Batch batch, const DistanceRows<Label>& labels) {
    sweep.Begin();
    device::Team::Deal<device::kWarpThreads>({0, batch.size}, [&](std::uint32_t lane) {
      labels.Lower(batch.first + lane, device::Lane() == lane, 0);
      if (device::Lane() == 0) sweep.Wake(batch.first + lane, {LaneBit(lane), 0});
    });
  }

  // In a small world most vertices within some hops lie on the horizon, with all their arcs.
  __device__ LaneMask LanesThatGoOn(Length distance) const {
    const Length least = graph_.facts.counts_hops ? 1 : 0;
    return device::Vote(distance + least < graph_.facts.horizon.As<Length>());
  }

  __device__ bool IsTight(Length near, Length length, Length far) const {
    if constexpr (kRounded) {
      return far < kFar<Length> && (near < far || length == 0) &&
             near + length <= far * (1 + graph_.facts.tie_tolerance);
    } else {
      return near + length == far;
    }
  }

  __device__ auto Marker() const {
    return [this](ArcId arc, Step, LaneMask tight) { memory_.tight[arc] = tight; };
  }

  // These two return how many arcs of the piece are tight in the thread's own lane.
  __device__ std::uint32_t MarkTight(const Piece& piece, Length near) const {
    std::uint32_t count = 0;
    const auto test = [&](ArcId arc, Step step) {
      const bool is_tight =
          HasOwnLane(step.lanes) && IsTight(near, ArcLength(arc), distances_.Get(step.vertex));
      count += is_tight ? 1 : 0;
      return device::Vote(is_tight);
    };
    frontier_.ForEachArcOut(piece, LanesThatGoOn(near), test, Marker());
    return count;
  }

  __device__ std::uint32_t CountTight(const Piece& piece) const {
    std::uint32_t count = 0;
    frontier_.ForEachStepOut(piece, kAllLanes,
                             [&](ArcId, Step step) { count += HasOwnLane(step.lanes) ? 1 : 0; });
    return count;
  }

  __device__ void KeepFewestZeros(Batch batch) {
    const auto zeros_after = [&](std::int32_t zeros, ArcId arc) {
      return zeros + (ArcLength(arc) == 0 ? 1 : 0);
    };
    Start(batch, zeros_);
    sweep.Run([&](const Piece& piece, LaneMask lanes) {
      const std::int32_t zeros = HasOwnLane(lanes) ? zeros_.Get(piece.vertex) : 0;
      const Length near = HasOwnLane(lanes) ? distances_.Get(piece.vertex) : 0;
      const auto offer = [&](ArcId arc, Step step) {
        const std::int32_t offered = zeros_after(zeros, arc);
        const bool is_better = HasOwnLane(step.lanes) && offered < zeros_.Get(step.vertex);
        return Lower(zeros_, step.vertex, is_better, offered, near + ArcLength(arc));
      };
      frontier_.ForEachStepOut(piece, lanes, offer, Waker());
    });
    frontier_.ForEachReached([&](const Piece& piece) {
      const std::int32_t zeros =
          device::Lane() < memory_.width ? zeros_.Get(piece.vertex) : kFar<std::int32_t>;
      const auto test = [&](ArcId arc, Step step) {
        return device::Vote(HasOwnLane(step.lanes) && zeros < kFar<std::int32_t> &&
                            zeros_after(zeros, arc) == zeros_.Get(step.vertex));
      };
      frontier_.ForEachStepOut(piece, kAllLanes, test, Marker());
    });
  }

  // An arc so short that adding it changes no distance is not tight. That is harmless only while
  // its head has another way in. No flood is under way, so its masks can tell that.
  __device__ bool HasLostAnEdge(EdgeId& lost) {
    const auto& entered = memory_.coming;
    frontier_.ForEachReached<1>([&](const Piece& piece) {
      for (ArcId arc = piece.out_begin; arc < piece.out_end; ++arc)
        atomicOr(&entered[graph_.head[arc]], memory_.tight[arc]);
    });
    frontier_.team.Sync();
    frontier_.ForEachReached([&](const Piece& piece) {
      const Length near = Distance(piece.vertex);
      frontier_.ForEachArcOut(piece, device::Vote(near < kFar<Length>), [&](ArcId arc, Step step) {
        const bool is_stranded =
            HasOwnLane(step.lanes & ~entered[step.vertex]) && distances_.Get(step.vertex) == near;
        if (is_stranded && ArcLength(arc) > 0 && near + ArcLength(arc) == near)
          atomicMin(&lost, graph_.edge[arc]);
      });
    });
    frontier_.team.Sync();
    frontier_.ForEachReached<1>([&](const Piece& piece) {
      if (piece.index == 0) entered[piece.vertex] = 0;
    });
    return lost <= graph::kMaxEdges;
  }

  Frontier& frontier_;
  const DeviceGraph& graph_;
  const SearchMemory& memory_;
  const DistanceRows<Length> distances_;
  const DistanceRows<std::int32_t> zeros_;  // The fewest arcs of length 0 on a shortest path.
};

}  // namespace edgewise::algorithms
