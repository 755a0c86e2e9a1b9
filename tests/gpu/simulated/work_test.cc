// How much the kernels do, by the warp executor's counts.
#include <gmock/gmock.h>

#include "algorithms/registry.h"
#include "algorithms/run_alone.h"
#include "tests/doubles/warps/meter.h"
#include "tests/gpu/rig.h"
#include "tests/support/graphs.h"

namespace edgewise::test {
namespace {

class Work : public OnDevice {
 protected:
  // Of one batch of many.
  doubles::Work Of(const graph::EdgeList& graph, const algorithms::Settings& settings = {}) {
    const auto query = algorithms::AskAlone(algorithms::FindAlgorithm("edge-betweenness"), graph,
                                            settings, *device);
    algorithms::FixedSums sums(query->sum_count());
    const doubles::Work work = doubles::Measure(
        [&] { query->NewRunner()->Run({{{2, graph.vertex_count / 32}}}, sums, {}); });
    EXPECT_EQ(work.batches, 1);
    return work;
  }
};

// Level by level, a visit would have 3 to 5.
TEST_F(Work, FillsMostLanesOnAMeshAndOnRoads) {
  EXPECT_GE(Of(Grid(48)).lanes_per_visit(), 20);
  std::mt19937 random(1);
  EXPECT_GE(Of(RandomTown(random, 48, true, Lengths::kVaried)).lanes_per_visit(), 20);
}

TEST_F(Work, OfABatchWithARadiusDoesNotGrowWithTheGraph) {
  const algorithms::Settings nearby{{{"radius", std::vector{3.0}}}};
  EXPECT_LT(Of(Grid(160), nearby).bytes, 2 * Of(Grid(32), nearby).bytes);
}

}  // namespace
}  // namespace edgewise::test
