// Partitioned algorithms on vertices whose arcs are cut into pieces.
#include <gmock/gmock.h>

#include "algorithms/run_alone.h"
#include "tests/support/cases.h"
#include "tests/support/plain.h"
#include "tests/support/ranks.h"
#include "tests/support/scores.h"

namespace edgewise::test {
namespace {

class GreatHubs : public testing::TestWithParam<std::string> {};

TEST_P(GreatHubs, FollowTheDefinitionWithTheSameBitsOnAnyRanks) {
  for (std::uint32_t seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    const auto [graph, settings, expected] = NewHubTrial(GetParam(), seed);
    ASSERT_TRUE(AreRelativelyNear(Cells(GetParam(), graph, settings), expected));
    const std::string program = GetParam() == "jaccard" ? "jaccard/scores" : GetParam();
    ASSERT_NO_FATAL_FAILURE(
        CheckOnAnyRanks(program, graph, settings, Cells(program, graph, settings)));
  }
}

INSTANTIATE_TEST_SUITE_P(All, GreatHubs, testing::ValuesIn(PartitionedAlgorithms()), NameOfCase);
INSTANTIATE_TEST_SUITE_P(Brief, GreatHubs, testing::Values("degree", "jaccard"), NameOfCase);

// After the first weight, each is too small to count, unless they are added up among themselves.
TEST(Degree, AddsTheArcsOfAHubInPiecesOf1024) {
  constexpr double kSlight = 0x1p-54;
  graph::EdgeList star{.vertex_count = 3001};
  for (VertexId v = 1; v < star.vertex_count; ++v) star.edges.push_back({0, v});
  std::vector<double> weights(star.edges.size(), kSlight);
  weights.front() = 1;
  star.weights = graph::RoundedWeights{weights};
  EXPECT_EQ(Scores("degree", star, algorithms::Fitted("degree", star, {})).front(),
            1 + (3000 - 1024) * kSlight);
}

}  // namespace
}  // namespace edgewise::test
