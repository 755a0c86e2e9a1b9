#include "algorithms/betweenness/cuda/kernel.h"
#include "algorithms/betweenness/cuda/team_replay.cuh"
#include "algorithms/lanes/cuda/hop_search.cuh"
#include "algorithms/lanes/cuda/weighted_search.cuh"

namespace edgewise::algorithms::betweenness {
namespace {

template <typename Search, typename Number>
__global__ void __launch_bounds__(device::kBlockThreads, device::kBlocksPerMultiprocessor)
    RunBatches(const __grid_constant__ KernelArguments arguments) {
  Frontier frontier(arguments.graph, arguments.search);
  Search search(frontier);
  while (BatchOrder* const order = TakeOrder(arguments.dispatch, frontier.team)) {
    if (search.Run(order->batch, order->lost_edge)) {
      TeamReplay<Number> replay(arguments, frontier, order->batch);
      if (replay.CountPaths(order->outgrown)) replay.AddFlows();
    }
    search.Clear();
  }
}

using Kernel = void (*)(KernelArguments);

template <typename Search>
Kernel KernelOf(Counts counts) {
  return counts == Counts::kDouble ? RunBatches<Search, double> : RunBatches<Search, WideFloat>;
}

Kernel KernelOf(LengthType lengths, Counts counts) {
  switch (lengths) {
    case LengthType::kHops: return KernelOf<HopSearch>(counts);
    case LengthType::kInt32: return KernelOf<WeightedSearch<std::int32_t>>(counts);
    case LengthType::kInt64: return KernelOf<WeightedSearch<std::int64_t>>(counts);
    case LengthType::kDouble: break;
  }
  return KernelOf<WeightedSearch<double>>(counts);
}

}  // namespace

device::Occupancy KernelOccupancy(const Gpu& gpu, LengthType lengths, Counts counts) {
  return gpu.OccupancyOf(reinterpret_cast<const void*>(KernelOf(lengths, counts)));
}

void RunKernel(const Gpu& gpu, Counts counts, device::Teams teams,
               const KernelArguments& arguments) {
  device::RunTeams(gpu, KernelOf(arguments.graph.facts.length_type, counts), teams, arguments);
}

}  // namespace edgewise::algorithms::betweenness
