#include "algorithms/betweenness/cuda/kernel.h"
#include "algorithms/betweenness/cuda/team_replay.cuh"
#include "algorithms/lanes/cuda/hop_search.cuh"
#include "algorithms/lanes/cuda/row_search.cuh"

namespace edgewise::algorithms::betweenness {
namespace {

template <typename Search, typename Number>
__global__ void __launch_bounds__(device::kBlockThreads, device::kBlocksPerMultiprocessor)
    RunBatches(const __grid_constant__ ReplayArguments<Number> arguments) {
  Frontier frontier(arguments.work.graph, arguments.work.search);
  Search search(frontier);
  ForEachOrder(arguments.work.dispatch, frontier.team, [&](BatchOrder& order) {
    const travel::LaneDemand demand(arguments.demand, arguments.work, order.batch);
    TeamReplay<Search, Number> replay(arguments, frontier, search, demand, order.batch);
    if (replay.FindPaths(order.lost_edge) && replay.CountPaths(order.outgrown)) replay.AddFlows();
    search.Clear();
    demand.Clear();
  });
}

template <typename Number>
auto FunctionFor(SearchKind search) {
  switch (search) {
    case SearchKind::kLevels: return RunBatches<HopSearch, Number>;
    case SearchKind::kInt32: return RunBatches<RowSearch<std::int32_t>, Number>;
    case SearchKind::kInt64: return RunBatches<RowSearch<std::int64_t>, Number>;
    case SearchKind::kDouble: break;
  }
  return RunBatches<RowSearch<double>, Number>;
}

template <typename Number>
std::unique_ptr<BatchKernel> CountingIn(const travel::GpuQuestion& question, Crediting crediting) {
  using Arguments = ReplayArguments<Number>;
  return std::make_unique<KernelWith<Arguments>>(
      FunctionFor<Number>(question.graph().facts.search),
      Arguments{.demand = question.demand(), .crediting = crediting});
}

}  // namespace

std::unique_ptr<TaskRunner> NewRunnerOnGpu(const travel::GpuQuestion& question,
                                           Crediting crediting) {
  return question.NewRunner(
      {CountingIn<double>(question, crediting), CountingIn<WideFloat>(question, crediting)});
}

}  // namespace edgewise::algorithms::betweenness
