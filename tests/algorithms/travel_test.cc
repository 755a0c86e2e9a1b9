// Radii, decay, demand, zones and closures, in seeded random mixes, against their definitions.
#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <cmath>

#include "algorithms/lanes/search.h"
#include "tests/support/errors.h"
#include "tests/support/graphs.h"
#include "tests/support/journeys.h"
#include "tests/support/mix.h"
#include "tests/support/scores.h"

namespace edgewise::test {
namespace {

using algorithms::Settings;
using testing::ElementsAre;

class Mixes : public testing::TestWithParam<const char*> {
 protected:
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

TEST_P(Mixes, AgreeWithTheDefinitionsAndGiveTheSameBitsOnEverySimdTarget) {
  const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  for (std::uint32_t seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    const Mix mix(GetParam(), seed);
    hwy::SetSupportedTargetsForTest(0);
    const Tables found = mix.Run();
    ASSERT_NO_FATAL_FAILURE(mix.Check(found));
    hwy::SetSupportedTargetsForTest(targets[seed % targets.size()]);
    ASSERT_TRUE(mix.Run() == found);
  }
}

INSTANTIATE_TEST_SUITE_P(Travel, Mixes,
                         testing::Values("edge-betweenness", "betweenness", "edge-vitality",
                                         "closeness", "harmonic", "reach"));

TEST(Travel, SearchesNoFurtherThanTheRadius) {
  for (const bool weighted : {false, true}) {
    const graph::EdgeList grid = Grid(200);
    algorithms::LaneEdges edges{grid.vertex_count, false, grid.edges};
    if (weighted) edges.lengths = std::vector<std::int32_t>(grid.edge_count(), 1);
    const algorithms::LaneGraph graph = algorithms::BuildWithRows(edges, 3);
    const auto search = algorithms::NewSearch(graph, 8, 3);
    algorithms::Tape tape;
    search->Run({100 * 200 + 100, 8}, tape, {});
    // Seven rows of the eight sources, and the two tips of a diamond.
    EXPECT_EQ(tape.reached.size(), 7 * 8 + 2 * 9);
  }
}

TEST(Travel, CountsPathsPastAnyDoubleWithADemand) {
  const Settings trips{{{"trips", Settings::Rows{{{0, 0}, {700, 1}}, {{4e-30, 8e-20}}}}}};
  const std::vector<double> loads = Scores("edge-betweenness", ChainOfBundles(700, 8, true), trips);
  EXPECT_TRUE(AreRelativelyNear({{loads.front(), loads.back()}}, {{1e-20 + 5e-31, 5e-31}}));

  const Settings weights{{{"vertex-weights", Settings::Rows{{{0, 1, 700}}, {{2, 3, 5}}}}}};
  const std::vector<double> sums =
      Scores("edge-betweenness", ChainOfBundles(700, 8, true), weights);
  EXPECT_TRUE(
      AreRelativelyNear({{sums.front(), sums.back()}}, {{(6 + 10) / 8.0, (10 + 15) / 8.0}}));
}

TEST(Travel, TakesADemandInAnyUnitAndRefusesOneThatNoDoubleHolds) {
  const auto loads = [](double weight) {
    const Settings::Rows rows{{{0, 2}}, {{weight, weight}}};
    return Scores("edge-betweenness", ChainOfBundles(2, 1, false), {{{"vertex-weights", rows}}});
  };
  for (const double weight : {1e-150, 3.0, 1e150})
    EXPECT_THAT(loads(weight), ElementsAre(weight * weight, weight * weight));
  EXPECT_TRUE(Rejects("more than a double holds", [&] { loads(1e200); }));
}

TEST(Travel, DecaysAsTheExponentialDoesDownToTheLeastDoubles) {
  for (const double decay : {1e-18, 0.01, 0.3465, 0.3467, 1.0, 37.5, 650.0, 800.0, 1e300}) {
    const std::vector<double> reach =
        Scores("reach", ChainOfBundles(1, 1, true), {{{"decay", decay}}});
    EXPECT_TRUE(AreRelativelyNear(reach, {{std::exp(-decay), 0}}, 1e-15)) << decay;
  }
}

// Hundreds of ways lead into each subtree, which is more than wait outside the heap.
TEST(Vitality, IsRightWhereDetoursAreMany) {
  std::mt19937 random(5);
  // Two combs from one root, with a way from each tooth of one to the same tooth of the other.
  constexpr VertexId kTeeth = 150;
  graph::EdgeList graph{
      .vertex_count = 3 + 2 * kTeeth, .directed = true, .edges = {{0, 1}, {0, 2}}};
  graph::ExactWeights weights{{1, 1}};
  for (VertexId tooth = 3; tooth < graph.vertex_count; tooth += 2) {
    graph.edges.insert(graph.edges.end(), {{1, tooth},
                                           {2, tooth + 1},
                                           {tooth, tooth + 1},
                                           {tooth + 1, 4 + (tooth + 7) % (2 * kTeeth)}});
    weights.values.insert(weights.values.end(),
                          {1, 1, 1 + static_cast<std::int64_t>(random() % 1000), 20});
  }
  graph.weights = weights;
  const Journeys combs{graph, {{{"sources", Settings::VertexSet{0}}}}};
  EXPECT_EQ(NumbersOf(TablesOf("edge-vitality", graph, combs.settings)[0]),
            combs.Columns("edge-vitality", HUGE_VAL)[0]);
}

TEST(LengthsOfZero, LeaveOfEquallyLongPathsThoseWithTheFewest) {
  // 0 and 1 lie at one place. The edge from 1 to 2 is never taken from 0, nor that from 0 from 1.
  const graph::EdgeList twins{3, false, {{0, 1}, {1, 2}, {0, 2}}, graph::ExactWeights{{0, 5, 5}}};
  EXPECT_THAT(Scores("edge-betweenness", twins), ElementsAre(1, 1, 1));
  // If all are 0, the fewest edges count.
  graph::EdgeList flat = Grid(5);
  flat.weights = graph::ExactWeights{std::vector<std::int64_t>(flat.edge_count())};
  EXPECT_TRUE(AreNear(Scores("edge-betweenness", flat), Scores("edge-betweenness", Grid(5))));
}

TEST(LengthsOfZero, DoNotHideAWeightThatRoundingLoses) {
  const graph::EdgeList graph{5,
                              true,
                              {{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 2}, {4, 0}},
                              graph::RoundedWeights{{1.0 / 3, 1e-30, 0, 0, 0, 1}}};
  EXPECT_TRUE(Rejects("rounding loses it", [&] { Scores("edge-betweenness", graph); }));
}

}  // namespace
}  // namespace edgewise::test
