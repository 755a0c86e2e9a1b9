#include "algorithms/lanes/cuda/launches.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "algorithms/lanes/batches.h"
#include "algorithms/lanes/tight_arcs.h"
#include "common/errors.h"
#include "common/text.h"

namespace edgewise::algorithms {
namespace {

// Enough to even out quick and slow batches, and few enough to notice a stop soon.
constexpr std::size_t kBatchesPerTeam = 4;
// In a level of the usual size. With fewer, a warp would mostly wait at barriers.
constexpr std::size_t kVisitsPerWarp = 8;
// All threads of a team append to the same queues, one atomic after another.
constexpr std::size_t kAmpleBlocks = 64;

std::size_t WarpsOf(device::Occupancy occupancy) {
  return occupancy.block_threads / device::kWarpThreads;
}

// Each takes memory, so they are as few as can keep the device busy. A small world has wide levels,
// which feed a large team. That also ends its batches soon, and only then can a transfer begin.
std::size_t TeamsToFill(device::Occupancy occupancy, const DeviceGraph& graph) {
  const std::size_t level = graph.facts.is_local ? 0 : graph.pieces.size() / graph.facts.depth;
  const std::size_t blocks_each =
      std::min(level / (kVisitsPerWarp * WarpsOf(occupancy)) + 1, kAmpleBlocks);
  return (occupancy.blocks - 1) / blocks_each + 1;
}

// Few batches get large teams, up to a warp for each piece of the graph. Rather than leave blocks
// over, fewer and larger teams may be done sooner.
device::Teams FormTeams(std::size_t most, std::size_t batches, device::Occupancy occupancy,
                        const DeviceGraph& graph) {
  const std::size_t useful = graph.pieces.size() / WarpsOf(occupancy) + 1;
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

std::vector<Batch> BatchesOf(std::span<const TaskShare> tasks, Sources sources) {
  if (!sources.are_dealt_singly) return algorithms::BatchesOf(tasks, sources.count, sources.width);
  std::vector<Batch> batches;
  for (const Batch one : algorithms::BatchesOf(tasks, sources.count, 1)) {
    const bool joins = !batches.empty() && batches.back().size < sources.width &&
                       batches.back().first + batches.back().size == one.first;
    if (!joins) batches.push_back({one.first, 0});
    ++batches.back().size;
  }
  return batches;
}

// The teams' memory is as new after each launch. So whoever else has the turn, and lacks room, can
// take it away.
class GpuRunner final : public TaskRunner {
 public:
  GpuRunner(Gpu& gpu, const DeviceGraph& graph, Sources sources, Kernels kernels)
      : gpu_(gpu), sources_(sources), kernels_(std::move(kernels)), work_{.graph = graph} {
    const auto turn = gpu_.TakeTurn();
    gpu_.pool().OnShortage(give_back_);
  }

  ~GpuRunner() override {
    const auto turn = gpu_.AwaitTurn();
    give_back_.reset();
  }

  void Run(std::span<const TaskShare> tasks, FixedSums& sums,
           const std::stop_token& stop) override {
    const std::vector<Batch> batches = BatchesOf(tasks, sources_);
    if (batches.empty()) return;
    if (limbs_.size() == 0) {
      const auto turn = gpu_.TakeTurn();
      limbs_ = gpu_.Allocate(sums.size() * fixed_point::kLimbs * sizeof(Word));
      gpu_.Fill(limbs_, std::byte{0});
      work_.limbs = DeviceSpan<Word>(limbs_);
    }
    const std::vector<Batch> outgrown = RunAll(*kernels_.usual, batches, stop);
    if (!outgrown.empty()) RunAll(*kernels_.wide, outgrown, stop);
  }

  void Flush(FixedSums& sums) override {
    if (limbs_.size() == 0) return;
    sums.AddLimbs(gpu_.Download<std::uint64_t>(limbs_));
    const auto turn = gpu_.TakeTurn();
    gpu_.Fill(limbs_, std::byte{0});
  }

 private:
  struct Equipment {
    const BatchKernel* kernel;
    std::size_t teams_wanted;
    device::TeamMemory memory;
  };

  // Returns the batches that were outgrown.
  std::vector<Batch> RunAll(BatchKernel& kernel, std::span<const Batch> batches,
                            const std::stop_token& stop) {
    const device::Occupancy occupancy = kernel.OccupancyOn(gpu_);
    const std::size_t wanted = std::min(batches.size(), TeamsToFill(occupancy, work_.graph));
    const auto lease = gpu_.LeasePool();
    std::vector<Batch> outgrown;
    while (!batches.empty()) {
      CheckNotStopped(stop);
      const auto turn = gpu_.TakeTurn();
      Equipment equipment = TakeEquipment(kernel, wanted);
      const std::size_t most = equipment.memory.teams();
      const auto offered = batches.first(std::min(batches.size(), kBatchesPerTeam * most));
      const device::Teams teams = FormTeams(most, offered.size(), occupancy, work_.graph);
      for (const BatchOrder& order : Launch(kernel, teams, offered)) {
        if (order.lost_edge <= graph::kMaxEdges) FailForLostEdge(order.lost_edge);
        if (order.outgrown != 0) outgrown.push_back(order.batch);
        batches = batches.subspan(1);
      }
      kept_ = std::move(equipment);
    }
    return outgrown;
  }

  Equipment TakeEquipment(BatchKernel& kernel, std::size_t wanted) {
    if (std::optional<Equipment> kept = std::exchange(kept_, {});
        kept && kept->kernel == &kernel && kept->teams_wanted >= wanted)
      return std::move(*kept);
    return {&kernel, wanted, Equip(kernel, wanted)};
  }

  // NCCL allocates too, and cannot reclaim anything.
  std::size_t SpareBytes() const { return gpu_.free_bytes() / 8 * 7; }

  // Leaves over half of what is free to other jobs, unless a single team needs more.
  device::TeamMemory Equip(BatchKernel& kernel, std::size_t wanted) {
    const auto equip = [&](std::size_t teams) {
      device::TeamMemory memory(gpu_, static_cast<std::uint32_t>(teams));
      work_.search = {memory, work_.graph, sources_.width};
      kernel.Equip(memory, work_);
      return memory;
    };
    const std::size_t each = equip(0).bytes_per_team();
    if (each > SpareBytes()) gpu_.pool().Reclaim();
    const std::size_t spare = SpareBytes();
    const bool can_number_visits =
        work_.graph.pieces.size() * sources_.width <= std::numeric_limits<std::uint32_t>::max();
    const std::size_t fit =
        can_number_visits && each <= spare ? std::max<std::size_t>(spare / 2 / each, 1) : 0;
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
         Counted(sources_.width, "source"), ByteSize(each), gpu_.info().name(), ByteSize(spare),
         sources_.width > 1 ? "lower --batch-width, or " : "");
  }

  // Returns the first so many, which were run. The rest made way for whoever waits for the device.
  std::vector<BatchOrder> Launch(BatchKernel& kernel, device::Teams teams,
                                 std::span<const Batch> batches) {
    std::vector<BatchOrder> orders;
    for (const Batch batch : batches) orders.push_back({batch});
    const Array<BatchOrder> uploaded(gpu_, orders);
    const Array<std::uint32_t> next(gpu_, std::vector<std::uint32_t>{0});
    device::TeamMemory memory(gpu_, teams.count);
    work_.dispatch = {uploaded, next, gpu_.waiting(), memory.Take<std::uint32_t>(1)};
    work_.search.counters = memory.Take<SearchCounters>(1, std::byte{0});
    kernel.Run(gpu_, teams, work_);

    const std::size_t taken = std::min<std::size_t>(next.Last(gpu_), orders.size());
    if (taken == 0) Fail(ErrorCode::kInternal, "a kernel has taken none of its batches");
    return uploaded.Slice(0, taken).Download(gpu_);
  }

  Gpu& gpu_;
  const Sources sources_;
  const Kernels kernels_;
  BatchWork work_;
  Buffer limbs_;
  std::optional<Equipment> kept_;  // Between launches. Under the turn, as is the next.
  std::shared_ptr<std::function<void()>> give_back_ =
      std::make_shared<std::function<void()>>([this] { kept_.reset(); });
};

}  // namespace

std::unique_ptr<TaskRunner> NewGpuRunner(Gpu& gpu, const DeviceGraph& graph, Sources sources,
                                         Kernels kernels) {
  return std::make_unique<GpuRunner>(gpu, graph, sources, std::move(kernels));
}

}  // namespace edgewise::algorithms
