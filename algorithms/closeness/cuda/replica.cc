#include "algorithms/closeness/cuda/replica.h"

#include <vector>

#include "algorithms/closeness/cuda/kernel.h"
#include "algorithms/lanes/batches.h"
#include "device/cuda/parts.h"

namespace edgewise::algorithms::closeness {
namespace {

class GpuRunner final : public TaskRunner {
 public:
  GpuRunner(Gpu& gpu, const Prepared& prepared, const DeviceGraph& graph, Summand summand)
      : gpu_(gpu), prepared_(prepared), graph_(graph), summand_(summand) {}

  void Run(std::span<const TaskShare> tasks, FixedSums& sums,
           const std::stop_token& stop) override {
    const std::vector<Batch> batches = BatchesOf(tasks, prepared_.source_count, prepared_.width);
    if (batches.empty()) return;
    const auto turn = gpu_.TakeTurn();
    const Array<Farness> farness(gpu_, prepared_.source_count);
    gpu_.Fill(farness.buffer(), std::byte{0});
    KernelArguments arguments{.graph = graph_, .summand = summand_, .farness = farness};
    const auto equip = [&](device::TeamMemory& memory) {
      arguments.Equip(memory, prepared_.width);
    };
    const auto run = [&](device::Teams teams, const Dispatch& dispatch,
                         const SearchMemory& search) {
      arguments.dispatch = dispatch;
      arguments.search = search;
      RunKernel(gpu_, teams, arguments);
    };
    LaunchBatches(gpu_, graph_, prepared_.width,
                  {KernelOccupancy(gpu_, graph_.facts.length_type), equip, run}, batches, stop);

    const std::vector<Farness> found = farness.Download(gpu_);
    for (const Batch batch : batches)
      Prepared::Note(batch, std::span(found).subspan(batch.first), sums);
  }

 private:
  Gpu& gpu_;
  const Prepared& prepared_;
  const DeviceGraph& graph_;
  const Summand summand_;
};

class GpuReplica final : public SearchableReplica {
 public:
  GpuReplica(Gpu& gpu, const Buffer& built) : gpu_(gpu), built_(built) {
    const auto [prepared, graph] = device::SplitParts<2>(gpu, built);
    prepared_ = Unpack<Prepared>(gpu.Download<std::byte>(prepared));
    graph_ = ViewDeviceGraph(gpu, graph);
  }

  const Prepared& prepared() const override { return prepared_; }
  bool is_on_gpu() const override { return true; }
  std::unique_ptr<TaskRunner> NewRunner(Summand summand) const override {
    return std::make_unique<GpuRunner>(gpu_, prepared_, graph_, summand);
  }

 private:
  Gpu& gpu_;
  const Buffer built_;
  Prepared prepared_;
  DeviceGraph graph_;
};

}  // namespace

Buffer BuildOnGpu(Gpu& gpu, const Preparation& preparation) {
  return device::JoinParts(
      gpu, {gpu.Upload(Pack(preparation.prepared)), BuildDeviceGraph(gpu, preparation.edges)});
}

std::unique_ptr<Replica> OpenOnGpu(Gpu& gpu, const Buffer& built) {
  return std::make_unique<GpuReplica>(gpu, built);
}

}  // namespace edgewise::algorithms::closeness
