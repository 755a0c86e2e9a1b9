// The sums of replay.h, by a team, with a thread of a warp for each lane.
//
// Each vertex gathers its own sums, over its arcs in their order, so floating point never meets an
// atomic. What batches add up together is fixed point, whose order does not matter.
#pragma once

#include <cstdint>
#include <type_traits>

#include "algorithms/betweenness/cuda/kernel.h"
#include "algorithms/betweenness/path_counts.h"
#include "algorithms/betweenness/terms.h"
#include "algorithms/fixed_point.h"
#include "algorithms/lanes/cuda/frontier.cuh"
#include "algorithms/vocabulary.h"

namespace edgewise::algorithms::betweenness {

template <typename Number>
class TeamReplay {
 public:
  __device__ TeamReplay(const KernelArguments& arguments, Frontier& frontier, Batch batch)
      : arguments_(arguments),
        rows_(RowsOf(arguments)),
        frontier_(frontier),
        batch_(batch),
        source_(batch.first + device::Lane()),
        source_mass_(device::Lane() < batch.size ? arguments.mass[source_].sources : 0) {}

  // Sets `outgrown` if there are too many paths. All threads of the team return the same.
  __device__ bool CountPaths(std::uint32_t& outgrown) {
    for (std::uint32_t level = 0; level < frontier_.level_count(); ++level) {
      frontier_.ForEachVisit(frontier_.level(level), [&](const Piece& piece, LaneMask lanes) {
        CountPathsTo(piece, lanes, outgrown);
      });
      frontier_.team.Sync();
    }
    return outgrown == 0;
  }

  __device__ void AddFlows() {
    for (std::uint32_t level = frontier_.level_count(); level-- > 0;) {
      frontier_.ForEachVisit(frontier_.level(level),
                             [&](const Piece& piece, LaneMask lanes) { ShareOut(piece, lanes); });
      frontier_.team.Sync();
    }
    if (arguments_.credit == Credit::kEdges) {
      frontier_.ForEachReached(
          [&](const Piece& piece, LaneMask lanes) { CreditEdges(piece, lanes); });
    }
    if (arguments_.counts_reach) CountReach();
  }

 private:
  static constexpr bool kIsWide = std::is_same_v<Number, WideFloat>;

  __device__ static const Rows<Number>& RowsOf(const KernelArguments& arguments) {
    if constexpr (kIsWide) {
      return arguments.wide_rows;
    } else {
      return arguments.double_rows;
    }
  }

  // The cell of the thread's own lane.
  __device__ Number& Own(const device::PerTeam<Number>& rows, std::uint32_t row) const {
    return rows[frontier_.memory.Cell(row, device::Lane())];
  }

  __device__ void CountPathsTo(const Piece& piece, LaneMask lanes, std::uint32_t& outgrown) {
    Number paths{};
    frontier_.ForEachStepIn(piece, lanes, [&](std::uint32_t, Step step) {
      if (HasOwnLane(step.lanes)) paths = paths + Own(rows_.paths, step.vertex);
    });
    if (!JoinPieces(piece, lanes, paths) || !HasOwnLane(lanes)) return;
    Own(rows_.paths, piece.vertex) =
        piece.vertex == source_ ? Number(kIsWide ? 1 : kOnePath) : paths;
    if constexpr (!kIsWide) {
      if (paths >= kMostPaths) atomicOr(&outgrown, 1U);
    }
  }

  __device__ std::uint32_t TargetsAt(VertexId v) const {
    const bool is_one_way = arguments_.searched_as.size() != 0;
    return arguments_.mass[v].targets *
           (is_one_way ? TimesCounted(arguments_.searched_as[v], batch_) : 1);
  }

  __device__ void ShareOut(const Piece& piece, LaneMask lanes) {
    const VertexId v = piece.vertex;
    Number onward{};
    frontier_.ForEachStepOut(piece, lanes, [&](ArcId, Step step) {
      if (HasOwnLane(step.lanes)) onward = onward + Own(rows_.shares, step.vertex);
    });
    if (!JoinPieces(piece, lanes, onward)) return;

    double through = 0;
    if (HasOwnLane(lanes)) {
      const Number paths = Own(rows_.paths, v);
      const double pairs = static_cast<double>(source_mass_) * TargetsAt(v);
      Own(rows_.shares, v) = pairs / paths + onward;
      if (v != source_) through = Product(paths, onward);
    }
    if (arguments_.credit != Credit::kEdges)
      Add(arguments_.original[v], fixed_point::Of(device::WarpSum(through)));
  }

  __device__ void CreditEdges(const Piece& piece, LaneMask lanes) {
    const Number paths = HasOwnLane(lanes) ? Own(rows_.paths, piece.vertex) : Number{};
    frontier_.ForEachStepOut(piece, lanes, [&](ArcId arc, Step step) {
      const double flow =
          HasOwnLane(step.lanes) ? Product(paths, Own(rows_.shares, step.vertex)) : 0;
      Add(frontier_.graph.edge[arc], fixed_point::Of(device::WarpSum(flow)));
    });
  }

  __device__ void CountReach() {
    std::uint32_t targets = 0;
    frontier_.ForEachReached([&](const Piece& piece, LaneMask lanes) {
      if (piece.index != 0) return;
      const bool arrives = HasOwnLane(lanes) && piece.vertex != source_;
      if (arrives) targets += arguments_.mass[piece.vertex].targets;
      Add(SourcesSum(arguments_.row_count, piece.vertex),
          fixed_point::OfWhole(device::WarpSum(arrives ? source_mass_ : 0)));
    });
    if (targets == 0) return;
    for (std::uint32_t limb = 0; limb < fixed_point::kLimbs; ++limb)
      AddLimb(TargetsSum(arguments_.row_count, source_), fixed_point::OfWhole(targets), limb);
  }

  // For a whole warp, with the sum over one piece. Returns whether `sum` is now that of the whole
  // vertex, which for a hub it is in the last warp to come. That adds the pieces in their order.
  __device__ bool JoinPieces(const Piece& piece, LaneMask lanes, Number& sum) const {
    if (piece.count == 1) return true;
    if (HasOwnLane(lanes)) Own(rows_.hub_sums, piece.first_hub_piece + piece.index) = sum;
    __syncwarp();
    bool is_last = false;
    if (device::Lane() == 0) {
      const device::DeviceAtomic<std::uint32_t> arrivals(rows_.hub_arrivals[piece.first_hub_piece]);
      is_last = arrivals.fetch_add(1, cuda::memory_order_acq_rel) + 1 == piece.count;
      if (is_last) arrivals.store(0, cuda::memory_order_relaxed);
    }
    __syncwarp();
    if (__ballot_sync(device::kWholeWarp, is_last) == 0) return false;
    sum = {};
    for (std::uint32_t i = 0; HasOwnLane(lanes) && i < piece.count; ++i)
      sum = sum + Own(rows_.hub_sums, piece.first_hub_piece + i);
    return true;
  }

  // For a whole warp with one value: a thread for each limb, which makes one transaction.
  __device__ void Add(std::size_t sum, fixed_point::Value value) const {
    if (device::Lane() < fixed_point::kLimbs) AddLimb(sum, value, device::Lane());
  }

  // A sum takes at most two additions for each source, so no word overflows.
  __device__ void AddLimb(std::size_t sum, fixed_point::Value value, std::uint32_t limb) const {
    const Word part = fixed_point::Limb(value, limb);
    if (part != 0) atomicAdd(&arguments_.limbs[sum * fixed_point::kLimbs + limb], part);
  }

  const KernelArguments& arguments_;
  const Rows<Number>& rows_;
  Frontier& frontier_;
  const Batch batch_;
  const VertexId source_;  // These two are of the thread's own lane.
  const std::uint32_t source_mass_;
};

}  // namespace edgewise::algorithms::betweenness
