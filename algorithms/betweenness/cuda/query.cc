#include "algorithms/betweenness/cuda/query.h"

#include <vector>

#include "algorithms/betweenness/cuda/kernel.h"

namespace edgewise::algorithms::betweenness {
namespace {

// Holds no memory between runs, so that the jobs that take turns on a device each get all of it.
class GpuRunner final : public TaskRunner {
 public:
  GpuRunner(Gpu& gpu, const Core& core, const KernelArguments& arguments)
      : gpu_(gpu), core_(core), arguments_(arguments) {}

  void Run(std::span<const TaskShare> tasks, FixedSums& sums,
           const std::stop_token& stop) override {
    const std::vector<Batch> batches = core_.BatchesOf(tasks);
    if (batches.empty()) return;
    const auto turn = gpu_.TakeTurn();
    const Buffer limbs = gpu_.Allocate(sums.size() * fixed_point::kLimbs * sizeof(Word));
    gpu_.Fill(limbs, std::byte{0});
    arguments_.limbs = DeviceSpan<Word>(limbs);
    Launch(Counts::kWide, Launch(Counts::kDouble, batches, stop), stop);
    sums.AddLimbs(gpu_.Download<std::uint64_t>(limbs));
  }

 private:
  // Returns the batches that it left out, since they outgrew `counts`.
  std::vector<Batch> Launch(Counts counts, std::span<const Batch> batches,
                            const std::stop_token& stop) const {
    if (batches.empty()) return {};
    KernelArguments arguments = arguments_;
    const auto equip = [&](device::TeamMemory& memory) {
      if (counts == Counts::kDouble) {
        arguments.double_rows = {memory, arguments.graph, core_.width};
      } else {
        arguments.wide_rows = {memory, arguments.graph, core_.width};
      }
    };
    const auto run = [&](device::Teams teams, const Dispatch& dispatch,
                         const SearchMemory& search) {
      arguments.dispatch = dispatch;
      arguments.search = search;
      RunKernel(gpu_, counts, teams, arguments);
    };
    const device::Occupancy occupancy =
        KernelOccupancy(gpu_, arguments.graph.facts.length_type, counts);
    return LaunchBatches(gpu_, arguments.graph, core_.width, {occupancy, equip, run}, batches,
                         stop);
  }

  Gpu& gpu_;
  const Core& core_;
  KernelArguments arguments_;
};

class GpuQuery final : public Query {
 public:
  GpuQuery(Gpu& gpu, Preparation preparation)
      : gpu_(gpu),
        prepared_(std::move(preparation.prepared)),
        graph_(BuildDeviceGraph(gpu, preparation.edges)),
        mass_(gpu.Upload(prepared_.core.mass)),
        original_(gpu.Upload(prepared_.core.original)),
        searched_as_(gpu.Upload(prepared_.core.searched_as)),
        arguments_{.graph = ViewDeviceGraph(gpu, graph_),
                   .mass = DeviceSpan<const Mass>(mass_),
                   .original = DeviceSpan<const VertexId>(original_),
                   .searched_as = DeviceSpan<const VertexId>(searched_as_),
                   .credit = prepared_.core.credit,
                   .counts_reach = prepared_.folding.directed,
                   .row_count = prepared_.row_count} {}

  std::size_t sum_count() const override { return prepared_.sum_count(); }
  bool is_on_gpu() const override { return true; }
  std::unique_ptr<TaskRunner> NewRunner() const override {
    return std::make_unique<GpuRunner>(gpu_, prepared_.core, arguments_);
  }
  Tables Finish(FixedSums sums) const override { return prepared_.Finish(std::move(sums)); }

 private:
  Gpu& gpu_;
  const Prepared prepared_;
  const Buffer graph_;
  const Buffer mass_;
  const Buffer original_;
  const Buffer searched_as_;
  const KernelArguments arguments_;
};

}  // namespace

std::unique_ptr<Query> QueryOnGpu(Gpu& gpu, Preparation preparation) {
  return std::make_unique<GpuQuery>(gpu, std::move(preparation));
}

}  // namespace edgewise::algorithms::betweenness
