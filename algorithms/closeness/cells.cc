#include "algorithms/closeness/cells.h"

#include "algorithms/lanes/tight_arcs.h"

namespace edgewise::algorithms::closeness {
namespace {

class CellRunner final : public TaskRunner, private dissection::Visitor {
 public:
  CellRunner(const Prepared& prepared, const dissection::Dissection& dissection)
      : prepared_(prepared), dissection_(dissection) {}

  void Run(std::span<const TaskShare> tasks, FixedSums& sums,
           const std::stop_token& stop) override {
    sums_ = &sums;
    for (const TaskShare task : tasks) dissection_.Run(task, *this, stop);
  }

 private:
  void Search(const dissection::Stage& leaf, std::span<const Batch> batches,
              const std::stop_token& stop) override {
    const auto finder = NewTightArcFinder(leaf.graph, kMaxLanes);
    for (const Batch batch : batches) {
      const FarnessByLane farness = finder->SumDistances(batch, leaf.crowds, stop);
      for (std::uint32_t lane = 0; lane < batch.size; ++lane) {
        const VertexId source = leaf.vertex[batch.first + lane];
        if (source < prepared_.source_count)
          Prepared::Note({source, 1}, {&farness[lane], 1}, *sums_);
      }
    }
  }

  const Prepared& prepared_;
  const dissection::Dissection& dissection_;
  FixedSums* sums_ = nullptr;
};

}  // namespace

std::unique_ptr<TaskRunner> NewCellRunner(const Prepared& prepared,
                                          const dissection::Dissection& dissection) {
  return std::make_unique<CellRunner>(prepared, dissection);
}

}  // namespace edgewise::algorithms::closeness
