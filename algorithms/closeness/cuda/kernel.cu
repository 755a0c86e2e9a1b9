#include <cuda/std/bit>

#include "algorithms/closeness/cuda/kernel.h"
#include "algorithms/lanes/cuda/hop_search.cuh"
#include "algorithms/lanes/cuda/row_search.cuh"
#include "algorithms/travel/cuda/lane_demand.cuh"

namespace edgewise::algorithms::closeness {
namespace {

// A warp adds up the distances to a run of so many vertices, and then the runs are added in their
// order. So no sum depends on the order of the search.
constexpr std::uint32_t kRunVertices = 256;

struct Totals {
  double counted = 0;
  double weighed = 0;
};

struct MeasureArguments {
  constexpr std::uint32_t run_count() const {
    return static_cast<std::uint32_t>(work.graph.vertex_count() / kRunVertices + 1);
  }

  void Equip(device::TeamMemory& memory) {
    const std::size_t width = work.search.width;
    const bool is_by_levels = work.graph.facts.search == SearchKind::kLevels;
    hops = memory.Take<std::int32_t>(is_by_levels ? work.graph.vertex_count() * width : 0);
    runs = memory.Take<Totals>(run_count() * width);
    is_touched = memory.Take<std::uint32_t>(run_count(), std::byte{0});
  }

  BatchWork work;
  travel::DeviceDemand demand;
  Summing summing;
  device::PerTeam<std::int32_t> hops;         // For a search by levels, a row by vertex.
  device::PerTeam<Totals> runs;               // A row by run.
  device::PerTeam<std::uint32_t> is_touched;  // By run: whether the batch has come to it.
};

// Gives a search by levels the distances that one with rows has.
class HopRows : public HopSearch {
 public:
  using Length = std::int32_t;

  __device__ HopRows(Frontier& frontier, const device::PerTeam<std::int32_t>& hops)
      : HopSearch(frontier), levels_(frontier), hops_(hops) {}

  __device__ void Settle(Batch batch) {
    Run(batch);
    for (std::uint32_t level = 0; level < levels_.level_count(); ++level) {
      levels_.ForEachVisit(levels_.level(level), [&](const Piece& piece, LaneMask lanes) {
        if (piece.index == 0 && HasOwnLane(lanes)) Own(piece.vertex) = static_cast<Length>(level);
      });
    }
  }

  __device__ Length Distance(VertexId v) const {
    return HasCome(v, device::Lane()) ? Own(v) : kFar<Length>;
  }

 private:
  __device__ Length& Own(VertexId v) const { return hops_[levels_.memory.Cell(v, device::Lane())]; }

  Frontier& levels_;
  const device::PerTeam<std::int32_t>& hops_;
};

// Of one batch, after its search.
template <typename Search>
class TeamSums {
 public:
  __device__ TeamSums(const MeasureArguments& arguments, Frontier& frontier, const Search& search,
                      Batch batch)
      : arguments_(arguments),
        frontier_(frontier),
        search_(search),
        batch_(batch),
        demand_(arguments.demand, arguments.work, batch) {}

  __device__ void Run() {
    frontier_.ForEachReached<1>([&](const Piece& piece) {
      std::uint32_t& is_touched = arguments_.is_touched[piece.vertex / kRunVertices];
      if (device::LoadRelaxed(is_touched) == 0) atomicOr(&is_touched, 1U);
    });
    frontier_.team.Sync();
    for (std::uint32_t i = 0; i < arguments_.demand.radii.size(); ++i) {
      const Bound radius = arguments_.demand.radii[i];
      device::Team::Deal<device::kWarpThreads>({0, arguments_.run_count()}, [&](std::uint32_t run) {
        if (arguments_.is_touched[run] != 0) AddUpRun(run, radius.As<typename Search::Length>());
      });
      frontier_.team.Sync();
      if (device::Team::thread() < device::kWarpThreads) AddUpRuns(i);
      frontier_.team.Sync();
    }
    device::Team::Fill(arguments_.is_touched, 0U);
  }

 private:
  __device__ Totals& OwnCell(std::uint32_t run) const {
    return arguments_.runs[frontier_.memory.Cell(run, device::Lane())];
  }

  __device__ void AddUpRun(std::uint32_t run, typename Search::Length beyond) const {
    const VertexId first = run * kRunVertices;
    const auto left = static_cast<VertexId>(frontier_.graph.vertex_count() - first);
    const auto read = [&](VertexId v) { return Step{v, search_.IsReached(v) ? kAllLanes : 0}; };
    Totals totals;
    ForEachStep({first, first + (left < kRunVertices ? left : kRunVertices)}, read,
                [&](VertexId v, Step) {
                  const auto distance = search_.Distance(v);
                  if (distance < beyond) Add(totals, v, static_cast<double>(distance));
                });
    if (device::Lane() < batch_.size) OwnCell(run) = totals;
  }

  // A distance of 0 adds nothing to either kind of sum.
  __device__ void Add(Totals& totals, VertexId v, double distance) const {
    const double amount = demand_.To(v, distance);
    totals.counted += amount;
    if (distance == 0) return;
    const bool is_plain = arguments_.summing.summand == Summand::kDistance;
    totals.weighed += amount * (is_plain ? distance : 1 / distance);
  }

  __device__ void AddUpRuns(std::uint32_t radius) const {
    const bool has_source = device::Lane() < batch_.size;
    const auto read = [&](std::uint32_t run) { return Step{run, arguments_.is_touched[run]}; };
    Totals all;
    ForEachStep({0, arguments_.run_count()}, read, [&](std::uint32_t run, Step) {
      const Totals part = has_source ? OwnCell(run) : Totals();
      all = {all.counted + part.counted, all.weighed + part.weighed};
    });
    if (!has_source) return;
    const std::size_t source = batch_.first + device::Lane();
    const std::size_t sum = 2 * (source * arguments_.demand.radii.size() + radius);
    const auto put = [](double value) {
      return fixed_point::OfWhole(cuda::std::bit_cast<std::uint64_t>(value));
    };
    AddToSum(arguments_.work, sum,
             arguments_.summing.as_prepared ? fixed_point::Of(all.counted + 1) : put(all.counted));
    AddToSum(arguments_.work, sum + 1, put(all.weighed));
  }

  const MeasureArguments& arguments_;
  Frontier& frontier_;
  const Search& search_;
  const Batch batch_;
  const travel::LaneDemand demand_;
};

template <typename Search>
__device__ void MeasureBatches(const MeasureArguments& arguments, Frontier& frontier,
                               Search& search) {
  ForEachOrder(arguments.work.dispatch, frontier.team, [&](const BatchOrder& order) {
    search.Settle(order.batch);
    TeamSums<Search>(arguments, frontier, search, order.batch).Run();
    search.Clear();
  });
}

__global__ void __launch_bounds__(device::kBlockThreads, device::kBlocksPerMultiprocessor)
    MeasureByLevels(const __grid_constant__ MeasureArguments arguments) {
  Frontier frontier(arguments.work.graph, arguments.work.search);
  HopRows search(frontier, arguments.hops);
  MeasureBatches(arguments, frontier, search);
}

template <typename Length>
__global__ void __launch_bounds__(device::kBlockThreads, device::kBlocksPerMultiprocessor)
    MeasureByRows(const __grid_constant__ MeasureArguments arguments) {
  Frontier frontier(arguments.work.graph, arguments.work.search);
  RowSearch<Length> search(frontier);
  MeasureBatches(arguments, frontier, search);
}

auto FunctionFor(SearchKind search) {
  switch (search) {
    case SearchKind::kLevels: return MeasureByLevels;
    case SearchKind::kInt32: return MeasureByRows<std::int32_t>;
    case SearchKind::kInt64: return MeasureByRows<std::int64_t>;
    case SearchKind::kDouble: break;
  }
  return MeasureByRows<double>;
}

}  // namespace

std::unique_ptr<TaskRunner> NewRunnerOnGpu(const travel::GpuQuestion& question, Summing summing) {
  return question.NewRunner({std::make_unique<KernelWith<MeasureArguments>>(
      FunctionFor(question.graph().facts.search),
      MeasureArguments{.demand = question.demand(), .summing = summing})});
}

}  // namespace edgewise::algorithms::closeness
