// The algorithms other than betweenness on the device, against their definitions.
#include "algorithms/run_alone.h"
#include "tests/gpu/rig.h"
#include "tests/support/cases.h"
#include "tests/support/plain.h"
#include "tests/support/scores.h"

namespace edgewise::test {
namespace {

class Analytics : public OnDevice, public testing::WithParamInterface<std::string> {};

TEST_P(Analytics, FollowTheirDefinitions) {
  for (std::uint32_t seed = 0; seed < 4 * TheRig().random_trials; ++seed) {
    const auto [graph, settings, expected] = NewPlainTrial(GetParam(), seed);
    ASSERT_TRUE(AreRelativelyNear(Cells(GetParam(), graph, settings, *device), expected)) << seed;
  }
}

class Communities : public Analytics {};

TEST_P(Communities, AreThoseOfTheCpu) {
  for (std::uint32_t seed = 0; seed < TheRig().random_trials; ++seed) {
    const graph::EdgeList graph = NewPlainTrial("degree", seed).graph;
    ASSERT_EQ(Cells(GetParam(), graph, {}, *device), Cells(GetParam(), graph)) << seed;
  }
}

class Hubs : public Analytics {};

TEST_P(Hubs, GiveTheValuesOfTheCpu) {
  for (std::uint32_t seed = 0; seed < 8; ++seed) {
    std::mt19937 random(seed);
    const graph::EdgeList graph =
        RandomGreatHubs(random, seed % 2 == 0, static_cast<Lengths>(seed / 2));
    algorithms::Settings settings = algorithms::Fitted(GetParam(), graph, {});
    if (GetParam() == "sssp")
      settings.entries = {{"source", algorithms::Settings::VertexSet{1}}, {"predecessors", true}};
    if (GetParam() == "label-propagation" && seed < 4)
      settings.entries = {{"iterations", std::int64_t{3}}};
    // Only the cube roots of clustering may differ between libraries.
    ASSERT_TRUE(AreRelativelyNear(Cells(GetParam(), graph, settings, *device),
                                  Cells(GetParam(), graph, settings),
                                  GetParam() == "clustering" ? 1e-14 : 0))
        << seed;
  }
}

INSTANTIATE_TEST_SUITE_P(Partitioned, Hubs,
                         testing::Values("degree", "sssp", "pagerank", "hits", "components",
                                         "strong-components", "core-number", "clustering",
                                         "jaccard", "label-propagation", "leiden"),
                         NameOfCase);
INSTANTIATE_TEST_SUITE_P(Partitioned, Communities, testing::Values("leiden", "label-propagation"),
                         NameOfCase);
INSTANTIATE_TEST_SUITE_P(Partitioned, Analytics, testing::ValuesIn(PartitionedAlgorithms()),
                         NameOfCase);
INSTANTIATE_TEST_SUITE_P(Brief, Analytics, testing::Values("degree", "jaccard"), NameOfCase);
INSTANTIATE_TEST_SUITE_P(Batched, Analytics, testing::Values("closeness", "harmonic"), NameOfCase);

}  // namespace
}  // namespace edgewise::test
