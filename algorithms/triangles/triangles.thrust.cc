#include "algorithms/triangles/triangles.h"

#include "algorithms/triangles/listing.h"

namespace edgewise::algorithms::triangles {
namespace {

class Corners final : public triangle_listing::Listing {
 public:
  Corners(const Shard& shard, const ProgramInput& /*input*/)
      : Listing(shard, /*counts_direction=*/false) {}

  Columns Values() const override {
    std::vector<std::uint64_t> counts = Dues();
    for (std::uint64_t& count : counts) count /= 2;
    return OneColumn(IntegersOf(counts));
  }
};

PlanEstimate EstimateOf(const GraphInfo& graph, const Settings&) {
  return PartitionedEstimate(graph, /*version=*/1, 64, 10);
}

}  // namespace

Algorithm Triangles(ThisSystem) {
  return {.name = "triangles",
          .summary = "For each vertex, the pairs of its neighbours that an edge joins",
          .tables = {{RowKind::kVertices, {{"triangles", ColumnKind::kInteger}}}},
          .weights = WeightUse::kNone,
          .estimate = EstimateOf,
          .plan = PartitionedPlan{Start<Corners>}};
}

}  // namespace edgewise::algorithms::triangles
