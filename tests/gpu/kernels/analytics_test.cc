// The algorithms other than betweenness on the device, against their definitions.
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

INSTANTIATE_TEST_SUITE_P(Partitioned, Communities, testing::Values("leiden", "label-propagation"),
                         NameOfCase);
INSTANTIATE_TEST_SUITE_P(Partitioned, Analytics, testing::ValuesIn(PartitionedAlgorithms()),
                         NameOfCase);
INSTANTIATE_TEST_SUITE_P(Brief, Analytics, testing::Values("degree", "jaccard"), NameOfCase);
INSTANTIATE_TEST_SUITE_P(Batched, Analytics, testing::Values("closeness", "harmonic"), NameOfCase);

}  // namespace
}  // namespace edgewise::test
