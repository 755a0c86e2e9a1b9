// The sums of replay.h, by a team, with a thread of a warp for each lane.
//
// Each vertex gathers its own sums, over its arcs in their order, so floating point never meets an
// atomic. What visits add up together is fixed point, whose order does not matter.
#pragma once

#include <cstdint>
#include <type_traits>

#include "algorithms/betweenness/cuda/kernel.h"
#include "algorithms/betweenness/path_counts.h"
#include "algorithms/betweenness/terms.h"
#include "algorithms/betweenness/wide_float.h"
#include "algorithms/fixed_point.h"
#include "algorithms/lanes/cuda/frontier.cuh"
#include "algorithms/travel/cuda/lane_demand.cuh"
#include "algorithms/vocabulary.h"

namespace edgewise::algorithms::betweenness {

// Paths are counted in double, or if a batch outgrows that, again in WideFloat.
template <typename Number>
struct ReplayArguments {
  void Equip(device::TeamMemory& memory) {
    const std::size_t width = work.search.width;
    const std::size_t hub_pieces = work.graph.facts.hub_pieces;
    demand.Equip(memory, work.search.width);
    paths = memory.Take<Number>(work.graph.vertex_count() * width);
    shares = memory.Take<Number>(work.graph.vertex_count() * width);
    hub_sums = memory.Take<Number>(hub_pieces * width);
    hub_arrivals = memory.Take<std::uint32_t>(hub_pieces, std::byte{0});
  }

  BatchWork work;
  travel::DeviceDemand demand;
  Crediting crediting;
  device::PerTeam<Number> paths;     // These two have a row by vertex,
  device::PerTeam<Number> shares;    //
  device::PerTeam<Number> hub_sums;  // and this one by piece of a hub.
  // At a hub's first piece: how many of its pieces have left their sum, in this level.
  device::PerTeam<std::uint32_t> hub_arrivals;
};

// Of one batch. In the first two steps, all threads of the team return the same.
template <typename Search, typename Number>
class TeamReplay {
 public:
  __device__ TeamReplay(const ReplayArguments<Number>& arguments, Frontier& frontier,
                        Search& search, const travel::LaneDemand& demand, Batch batch)
      : arguments_(arguments),
        crediting_(arguments.crediting),
        frontier_(frontier),
        search_(search),
        demand_(demand),
        batch_(batch),
        source_(batch.first + device::Lane()) {}

  // Fails as RowSearch does.
  __device__ bool FindPaths(EdgeId& lost) {
    if constexpr (Search::kHasRows) {
      return search_.Run(batch_, lost, [&](VertexId v, auto distance) {
        return PairsTo(v, static_cast<double>(distance)) > 0;
      });
    } else {
      search_.Run(batch_);
      return true;
    }
  }

  // Fails, and sets `outgrown`, if there are too many.
  __device__ bool CountPaths(std::uint32_t& outgrown) {
    ForEachLevel(/*outward=*/true,
                 [&](const Piece& piece, LaneMask lanes) { CountPathsTo(piece, lanes, outgrown); });
    return outgrown == 0;
  }

  __device__ void AddFlows() {
    for (std::uint32_t i = 0; i < arguments_.demand.radii.size(); ++i) {
      Within within{arguments_.demand.radii[i], std::size_t{i} * crediting_.row_count};
      ForEachLevel(/*outward=*/false,
                   [&](const Piece& piece, LaneMask lanes) { ShareOut(piece, lanes, within); });
      AddToSum(arguments_.work, within.first_sum + demand_.origin(), within.leaving);
    }
    if (crediting_.counts_reach) CountReach();
    demand_.AddUnrouted(search_);
  }

 private:
  static constexpr bool kIsWide = std::is_same_v<Number, WideFloat>;

  // The replay for one radius.
  struct Within {
    Bound radius;
    std::size_t first_sum = 0;
    fixed_point::Value leaving = 0;  // What the thread has seen of its source's credit as an end.
  };

  // A search with rows has recorded them backward.
  template <typename Action>
  __device__ void ForEachLevel(bool outward, Action action) {
    const std::uint32_t count = frontier_.level_count();
    for (std::uint32_t i = 0; i < count; ++i) {
      frontier_.ForEachVisit(frontier_.level(outward != Search::kHasRows ? i : count - 1 - i),
                             action);
      frontier_.team.Sync();
    }
  }

  // The cell of the thread's own lane.
  __device__ Number& Own(const device::PerTeam<Number>& rows, std::uint32_t row) const {
    return rows[frontier_.memory.Cell(row, device::Lane())];
  }

  __device__ double PairsTo(VertexId v, double distance) const {
    const double pairs = demand_.To(v, distance);
    return crediting_.is_one_way
               ? pairs * TimesCounted(arguments_.demand.vertices[v].searched_as, batch_)
               : pairs;
  }

  __device__ void CountPathsTo(const Piece& piece, LaneMask lanes, std::uint32_t& outgrown) {
    Number paths{};
    frontier_.ForEachStepIn(piece, lanes, [&](std::uint32_t, Step step) {
      if (HasOwnLane(step.lanes)) paths = paths + Own(arguments_.paths, step.vertex);
    });
    if (!JoinPieces(piece, lanes, paths) || !HasOwnLane(lanes)) return;
    Own(arguments_.paths, piece.vertex) =
        piece.vertex == source_ ? Number(kIsWide ? 1 : kOnePath) : paths;
    if constexpr (!kIsWide) {
      if (paths >= kMostPaths) atomicOr(&outgrown, 1U);
    }
  }

  // A lane that is past the radius gets a share of 0.
  __device__ void ShareOut(const Piece& piece, LaneMask lanes, Within& within) {
    const VertexId v = piece.vertex;
    LaneMask counted = lanes;
    double distance = 0;
    if constexpr (Search::kHasRows) {
      if (arguments_.demand.depends_on_distance) {
        const auto exact = search_.Distance(v);
        counted &= device::Vote(exact < within.radius.template As<typename Search::Length>());
        distance = static_cast<double>(exact);
      }
    }
    const Number paths = HasOwnLane(counted) ? Own(arguments_.paths, v) : Number{};
    Number onward = GatherShares(piece, counted, paths, within.first_sum);
    if (!JoinPieces(piece, lanes, onward)) return;

    const double pairs = HasOwnLane(counted) ? PairsTo(v, distance) : 0;
    if (HasOwnLane(lanes))
      Own(arguments_.shares, v) = HasOwnLane(counted) ? pairs / paths + onward : Number{};
    if (crediting_.credit == Credit::kEdges) return;

    double flow = HasOwnLane(counted) && v != source_ ? Product(paths, onward) : 0;
    if (crediting_.credits_ends) {
      flow += pairs;
      within.leaving += fixed_point::Of(pairs);
    }
    flow = device::WarpSum(flow);
    if (device::Lane() == 0) Add(within.first_sum + arguments_.demand.vertices[v].original, flow);
  }

  // Returns the sum of those at the heads. Credits the edges on the way, if it is they that count.
  __device__ Number GatherShares(const Piece& piece, LaneMask lanes, Number paths,
                                 std::size_t first_sum) const {
    Number onward{};
    const auto gather = [&](ArcId, Step step) {
      const Number share = HasOwnLane(step.lanes) ? Own(arguments_.shares, step.vertex) : Number{};
      onward = onward + share;
      return crediting_.credit == Credit::kEdges ? device::WarpSum(Product(paths, share)) : 0;
    };
    const auto credit = [&](ArcId arc, Step, double flow) {
      if (flow > 0) Add(first_sum + frontier_.graph.edge[arc], flow);
    };
    frontier_.ForEachStepOut(piece, lanes, gather, credit);
    return onward;
  }

  // Masses are whole numbers, and their sums are exact in doubles.
  __device__ void CountReach() {
    const bool has_source = device::Lane() < batch_.size;
    const double sources = has_source ? arguments_.demand.leaving[source_] : 0;
    double targets = 0;
    frontier_.ForEachReached([&](const Piece& piece) {
      const VertexId v = piece.vertex;
      if (piece.index != 0) return;
      const bool arrives = has_source && v != source_ && search_.HasCome(v, device::Lane());
      if (arrives) targets += arguments_.demand.vertices[v].arriving;
      const double arrived = device::WarpSum(arrives ? sources : 0);
      if (device::Lane() == 0) Add(SourcesSum(crediting_.row_count, v), arrived);
    });
    Add(TargetsSum(crediting_.row_count, source_), targets);
  }

  // For a whole warp, with the sum over one piece. Returns whether `sum` is now that of the whole
  // vertex, which for a hub it is in the last warp to come. That adds the pieces in their order.
  __device__ bool JoinPieces(const Piece& piece, LaneMask lanes, Number& sum) const {
    if (piece.count == 1) return true;
    if (HasOwnLane(lanes)) Own(arguments_.hub_sums, piece.first_hub_piece + piece.index) = sum;
    __syncwarp();
    bool is_last = false;
    if (device::Lane() == 0) {
      const device::DeviceAtomic<std::uint32_t> arrivals(
          arguments_.hub_arrivals[piece.first_hub_piece]);
      is_last = arrivals.fetch_add(1, cuda::memory_order_acq_rel) + 1 == piece.count;
      if (is_last) arrivals.store(0, cuda::memory_order_relaxed);
    }
    __syncwarp();
    if (device::Vote(is_last) == 0) return false;
    sum = {};
    for (std::uint32_t i = 0; HasOwnLane(lanes) && i < piece.count; ++i)
      sum = sum + Own(arguments_.hub_sums, piece.first_hub_piece + i);
    return true;
  }

  __device__ void Add(std::size_t sum, double value) const {
    AddToSum(arguments_.work, sum, fixed_point::Of(value));
  }

  const ReplayArguments<Number>& arguments_;
  const Crediting& crediting_;
  Frontier& frontier_;
  Search& search_;
  const travel::LaneDemand& demand_;
  const Batch batch_;
  const VertexId source_;  // Of the thread's own lane.
};

}  // namespace edgewise::algorithms::betweenness
