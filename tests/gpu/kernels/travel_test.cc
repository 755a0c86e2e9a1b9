// Radii, decay, demand and closures in the kernels, against their definitions and the CPU.
#include <gmock/gmock.h>

#include "algorithms/registry.h"
#include "algorithms/run_alone.h"
#include "tests/gpu/rig.h"
#include "tests/support/cases.h"
#include "tests/support/mix.h"

namespace edgewise::test {
namespace {

using algorithms::Settings;

class Travel : public OnDevice, public testing::WithParamInterface<std::string> {
 protected:
  bool IsOnGpu(const graph::EdgeList& graph, const Settings& settings) {
    return algorithms::AskAlone(algorithms::FindAlgorithm(GetParam()), graph, settings, *device)
        ->is_on_gpu();
  }

  void ExpectAsOnCpu(const graph::EdgeList& graph, const Settings& settings) {
    ASSERT_TRUE(IsOnGpu(graph, settings));
    EXPECT_TRUE(AreNear(Cells(GetParam(), graph, settings, *device),
                        Cells(GetParam(), graph, settings), 1e-12));
  }
};

TEST_P(Travel, FollowsTheDefinitions) {
  for (std::uint32_t seed = 0; seed < 2 * TheRig().random_trials; ++seed) {
    SCOPED_TRACE(seed);
    const Mix mix(GetParam(), seed, /*is_small=*/true);
    ASSERT_NO_FATAL_FAILURE(mix.Check(mix.RunOn(*device)));
  }
}

TEST_P(Travel, IsAsOnTheCpuAroundHubs) {
  std::mt19937 random(2);
  const Settings settings{{{"radius", std::vector{1.0, 3.0}},
                           {"decay", 0.25},
                           {"vertex-weights", Settings::Rows{{{0, 1, 5, 9}}, {{1, 2, 3, 4}}}},
                           {"batch-width", std::int64_t{32}}}};
  for (const Lengths lengths : {Lengths::kNone, Lengths::kRoundedZeros})
    ExpectAsOnCpu(RandomHubs(random, lengths == Lengths::kNone, lengths), settings);
}

// A checkpoint of one kind of device may be taken up by the other.
TEST_P(Travel, GivesEachTaskTheShareThatItHasOnACpu) {
  std::mt19937 random(4);
  const graph::EdgeList town = RandomTown(random, 7, false, Lengths::kSmall);
  const Settings settings{{{"radius", std::vector{6.0}}, {"batch-width", std::int64_t{16}}}};
  const auto query =
      algorithms::AskAlone(algorithms::FindAlgorithm(GetParam()), town, settings, *device);
  ASSERT_TRUE(query->is_on_gpu());
  algorithms::FixedSums sums(query->sum_count());
  query->NewRunner()->RunAndFlush({{{0, 5}, {3, 5}}}, sums);
  QueryOf(GetParam(), town, settings)->NewRunner()->RunAndFlush({{{1, 5}, {2, 5}, {4, 5}}}, sums);
  EXPECT_TRUE(
      AreNear(CellsOf(query->Finish(sums).front()), Cells(GetParam(), town, settings), 1e-12));
}

INSTANTIATE_TEST_SUITE_P(Kernels, Travel,
                         testing::Values("edge-betweenness", "betweenness", "edge-vitality",
                                         "closeness", "harmonic", "reach"),
                         NameOfCase);

using Closures = Travel;

TEST_P(Closures, AreLeftToTheCoresWhereAVertexLiesBehindTooMany) {
  const graph::EdgeList path = ChainOfBundles(600, 1, false);
  EXPECT_FALSE(IsOnGpu(path, {}));
  ExpectAsOnCpu(path, {{{"edges", Settings::EdgeSet{590}}, {"sources", Settings::VertexSet{580}}}});
  EXPECT_FALSE(IsOnGpu(ChainOfBundles(2, 60'000, false), {}));
  EXPECT_FALSE(IsOnGpu(Triangle({1, 1e-30, 5}), {}));
}

INSTANTIATE_TEST_SUITE_P(Kernels, Closures, testing::Values("edge-vitality"), NameOfCase);

}  // namespace
}  // namespace edgewise::test
