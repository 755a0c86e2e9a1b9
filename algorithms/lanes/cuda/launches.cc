#include "algorithms/lanes/cuda/launches.h"

#include <algorithm>
#include <limits>

#include "algorithms/lanes/tight_arcs.h"
#include "common/errors.h"
#include "common/text.h"

namespace edgewise::algorithms {
namespace {

// Enough to even out quick and slow batches, and few enough to notice a stop soon.
constexpr std::size_t kBatchesPerTeam = 4;

// NCCL, and the transfers of other jobs, need some too.
std::size_t UsableBytes(const Gpu& gpu) { return gpu.free_bytes() / 8 * 7; }

device::TeamMemory EquipAsManyAsFit(Gpu& gpu, std::size_t wanted, const DeviceGraph& graph,
                                    std::uint32_t width, const BatchKernel& kernel,
                                    SearchMemory& search) {
  const auto equip = [&](std::size_t teams) {
    device::TeamMemory memory(gpu, static_cast<std::uint32_t>(teams));
    search = {memory, graph, width};
    kernel.equip(memory);
    return memory;
  };
  const std::size_t each = equip(0).bytes_per_team();
  const bool can_number_visits =
      graph.pieces.size() * width <= std::numeric_limits<std::uint32_t>::max();
  const std::size_t fit = can_number_visits ? UsableBytes(gpu) / each : 0;
  // Another process may take the memory first.
  for (std::size_t teams = std::min(wanted, fit); teams > 0; teams /= 2) {
    try {
      return equip(teams);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::kResourceExhausted) throw;
    }
  }
  Fail(ErrorCode::kResourceExhausted,
       "a batch of {} needs {} on {}, which has {} to spare; {}use --device cpu",
       Counted(width, "source"), ByteSize(each), gpu.info().name(), ByteSize(UsableBytes(gpu)),
       width > 1 ? "lower --batch-width, or " : "");
}

// Few batches get large teams, up to a warp for each piece of the graph. Rather than leave blocks
// over, fewer and larger teams may be done sooner.
device::Teams FormTeams(std::size_t most, std::size_t batches, device::Occupancy occupancy,
                        const DeviceGraph& graph) {
  const std::size_t useful =
      graph.pieces.size() / (occupancy.block_threads / device::kWarpThreads) + 1;
  const auto with = [&](std::size_t blocks_each) {
    const std::size_t blocks = std::min({blocks_each, useful, std::size_t{occupancy.blocks}});
    return device::Teams{
        static_cast<std::uint32_t>(std::min({most, batches, occupancy.blocks / blocks})),
        static_cast<std::uint32_t>(blocks), occupancy.block_threads};
  };
  const auto time = [&](device::Teams teams) {
    const std::size_t rounds = (batches - 1) / teams.count + 1;
    return static_cast<double>(rounds) / teams.blocks_each;
  };
  const std::size_t even_share = occupancy.blocks / std::min(most, batches);
  return std::ranges::min({with(even_share), with(even_share + 1)}, {}, time);
}

std::vector<BatchOrder> Launch(Gpu& gpu, const BatchKernel& kernel, SearchMemory search,
                               device::Teams teams, std::span<const Batch> batches) {
  std::vector<BatchOrder> orders;
  for (const Batch batch : batches) orders.push_back({batch});
  const Buffer uploaded = gpu.Upload(orders);
  const Buffer next = gpu.Upload(std::vector<std::uint32_t>{0});
  device::TeamMemory memory(gpu, teams.count);
  const Dispatch dispatch{DeviceSpan<BatchOrder>(uploaded), DeviceSpan<std::uint32_t>(next),
                          memory.Take<std::uint32_t>(1)};
  search.counters = memory.Take<SearchCounters>(1, std::byte{0});
  kernel.run(teams, dispatch, search);
  return gpu.Download<BatchOrder>(uploaded);
}

}  // namespace

std::vector<Batch> LaunchBatches(Gpu& gpu, const DeviceGraph& graph, std::uint32_t width,
                                 const BatchKernel& kernel, std::span<const Batch> batches,
                                 const std::stop_token& stop) {
  if (batches.empty()) return {};
  SearchMemory search;
  const device::TeamMemory memory =
      EquipAsManyAsFit(gpu, std::min<std::size_t>(batches.size(), kernel.occupancy.blocks), graph,
                       width, kernel, search);

  std::vector<Batch> outgrown;
  while (!batches.empty()) {
    CheckNotStopped(stop);
    const auto now = batches.first(std::min(batches.size(), kBatchesPerTeam * memory.teams()));
    batches = batches.subspan(now.size());
    const device::Teams teams = FormTeams(memory.teams(), now.size(), kernel.occupancy, graph);
    for (const BatchOrder& order : Launch(gpu, kernel, search, teams, now)) {
      if (order.lost_edge <= graph::kMaxEdges) FailForLostEdge(order.lost_edge);
      if (order.outgrown != 0) outgrown.push_back(order.batch);
    }
  }
  return outgrown;
}

}  // namespace edgewise::algorithms
