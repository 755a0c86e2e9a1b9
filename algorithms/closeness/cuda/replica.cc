#include "algorithms/closeness/cuda/replica.h"

#include <vector>

#include "algorithms/closeness/cuda/kernel.h"
#include "device/cuda/parts.h"

namespace edgewise::algorithms::closeness {
namespace {

travel::Amounts OneForEachPair(const Prepared& prepared) {
  travel::Amounts amounts{.leaving = std::vector<double>(prepared.source_count, 1)};
  for (const VertexId v : prepared.original) amounts.vertices.push_back({1, v});
  return amounts;
}

class GpuReplica final : public SearchableReplica {
 public:
  GpuReplica(Gpu& gpu, const Buffer& prepared, const Buffer& graph)
      : prepared_(Unpack<Prepared>(gpu.Download<std::byte>(prepared))),
        question_(gpu, graph, {prepared_.source_count, prepared_.width},
                  OneForEachPair(prepared_)) {}

  const Prepared& prepared() const override { return prepared_; }
  bool is_on_gpu() const override { return true; }
  std::unique_ptr<TaskRunner> NewRunner(Summand summand) const override {
    return NewRunnerOnGpu(question_, {summand, /*as_prepared=*/true});
  }

 private:
  const Prepared prepared_;
  const travel::GpuQuestion question_;
};

}  // namespace

Buffer BuildOnGpu(Gpu& gpu, const Preparation& preparation) {
  const Prepared& prepared = preparation.prepared;
  return device::JoinParts(gpu,
                           {gpu.Upload(Pack(prepared)),
                            BuildDeviceGraph(gpu, preparation.edges, {.width = prepared.width, .finds_paths = false})});
}

std::unique_ptr<Replica> OpenOnGpu(Gpu& gpu, const Buffer& built) {
  const auto [prepared, graph] = device::SplitParts<2>(gpu, built);
  return std::make_unique<GpuReplica>(gpu, prepared, graph);
}

}  // namespace edgewise::algorithms::closeness
