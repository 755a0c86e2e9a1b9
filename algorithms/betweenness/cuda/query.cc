#include "algorithms/betweenness/cuda/query.h"

#include <utility>

#include "algorithms/betweenness/cuda/kernel.h"

namespace edgewise::algorithms::betweenness {
namespace {

travel::Amounts MassesOf(const Core& core) {
  travel::Amounts amounts;
  for (VertexId v = 0; const Mass mass : core.mass) {
    if (v < core.source_count) amounts.leaving.push_back(mass.sources);
    amounts.vertices.push_back({static_cast<double>(mass.targets), core.original[v],
                                core.searched_as.empty() ? 0 : core.searched_as[v]});
    ++v;
  }
  return amounts;
}

class GpuQuery final : public Query {
 public:
  GpuQuery(Gpu& gpu, Prepared prepared, const LaneEdges& edges)
      : prepared_(std::move(prepared)),
        question_(gpu, BuildDeviceGraph(gpu, edges, {.width = prepared_.core.width}),
                  {prepared_.core.source_count, prepared_.core.width}, MassesOf(prepared_.core)) {}

  std::size_t sum_count() const override { return prepared_.sum_count(); }
  bool is_on_gpu() const override { return true; }
  std::unique_ptr<TaskRunner> NewRunner() const override {
    return NewRunnerOnGpu(question_, {.credit = prepared_.core.credit,
                                      .row_count = prepared_.row_count,
                                      .is_one_way = !prepared_.core.searched_as.empty(),
                                      .counts_reach = prepared_.folding.directed});
  }
  Tables Finish(FixedSums sums) const override { return prepared_.Finish(std::move(sums)); }

 private:
  const Prepared prepared_;
  const travel::GpuQuestion question_;
};

}  // namespace

std::unique_ptr<Query> QueryOnGpu(Gpu& gpu, Preparation preparation) {
  return std::make_unique<GpuQuery>(gpu, std::move(preparation.prepared), preparation.edges);
}

}  // namespace edgewise::algorithms::betweenness
