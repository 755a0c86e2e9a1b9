#include "algorithms/closeness/cuda/kernel.h"
#include "algorithms/lanes/cuda/hop_search.cuh"
#include "algorithms/lanes/cuda/weighted_search.cuh"

namespace edgewise::algorithms::closeness {
namespace {

// Gives a breadth-first search the rows of distances that a weighted one has.
class HopRows {
 public:
  __device__ HopRows(Frontier& frontier, const device::PerTeam<std::uint32_t>& hops)
      : frontier_(frontier), search_(frontier), hops_(hops) {}

  __device__ void Settle(Batch batch) {
    EdgeId none = 0;
    search_.Run(batch, none);
    for (std::uint32_t level = 0; level < frontier_.level_count(); ++level) {
      frontier_.ForEachVisit(frontier_.level(level), [&](const Piece& piece, LaneMask lanes) {
        if (piece.index == 0 && HasOwnLane(lanes)) Distance(piece.vertex) = level;
      });
    }
    frontier_.team.Sync();
  }

  __device__ std::uint32_t& Distance(VertexId v) const {
    return hops_[frontier_.memory.Cell(v, device::Lane())];
  }
  __device__ void Clear() { search_.Clear(); }

 private:
  Frontier& frontier_;
  HopSearch search_;
  const device::PerTeam<std::uint32_t>& hops_;
};

template <typename Search>
__device__ void AddUp(const KernelArguments& arguments, device::Team& team, const Search& search,
                      Batch batch) {
  const SearchMemory& memory = arguments.search;
  device::Team::Deal<device::kWarpThreads>({0, arguments.run_count()}, [&](std::uint32_t run) {
    Farness part;
    const VertexId first = run * kRunVertices;
    for (VertexId v = first; v < first + kRunVertices && v < arguments.graph.vertex_count(); ++v) {
      if (HasOwnLane(memory.seen[v]))
        part.Add(arguments.summand, static_cast<double>(search.Distance(v)));
    }
    if (device::Lane() < batch.size) arguments.runs[memory.Cell(run, device::Lane())] = part;
  });
  team.Sync();
  if (device::Team::thread() >= batch.size) return;
  Farness all;
  for (std::uint32_t run = 0; run < arguments.run_count(); ++run) {
    const Farness part = arguments.runs[memory.Cell(run, device::Lane())];
    all = {all.sum + part.sum, all.reached + part.reached};
  }
  arguments.farness[batch.first + device::Lane()] = all;
}

template <typename Search>
__device__ void MeasureBatches(const KernelArguments& arguments, Frontier& frontier,
                               Search search) {
  while (const BatchOrder* const order = TakeOrder(arguments.dispatch, frontier.team)) {
    search.Settle(order->batch);
    AddUp(arguments, frontier.team, search, order->batch);
    search.Clear();
  }
}

__global__ void __launch_bounds__(device::kBlockThreads, device::kBlocksPerMultiprocessor)
    MeasureHops(const __grid_constant__ KernelArguments arguments) {
  Frontier frontier(arguments.graph, arguments.search);
  MeasureBatches(arguments, frontier, HopRows(frontier, arguments.hops));
}

template <typename Length>
__global__ void __launch_bounds__(device::kBlockThreads, device::kBlocksPerMultiprocessor)
    MeasureLengths(const __grid_constant__ KernelArguments arguments) {
  Frontier frontier(arguments.graph, arguments.search);
  MeasureBatches(arguments, frontier, WeightedSearch<Length>(frontier));
}

using Kernel = void (*)(KernelArguments);

Kernel KernelOf(LengthType lengths) {
  switch (lengths) {
    case LengthType::kHops: return MeasureHops;
    case LengthType::kInt32: return MeasureLengths<std::int32_t>;
    case LengthType::kInt64: return MeasureLengths<std::int64_t>;
    case LengthType::kDouble: break;
  }
  return MeasureLengths<double>;
}

}  // namespace

device::Occupancy KernelOccupancy(const Gpu& gpu, LengthType lengths) {
  return gpu.OccupancyOf(reinterpret_cast<const void*>(KernelOf(lengths)));
}

void RunKernel(const Gpu& gpu, device::Teams teams, const KernelArguments& arguments) {
  device::RunTeams(gpu, KernelOf(arguments.graph.facts.length_type), teams, arguments);
}

}  // namespace edgewise::algorithms::closeness
