// Degrees, cores, strong components, similarity and spectra, where random trials do not reach.
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "algorithms/run_alone.h"
#include "tests/support/definitions.h"
#include "tests/support/errors.h"
#include "tests/support/plain.h"
#include "tests/support/ranks.h"
#include "tests/support/scores.h"

namespace edgewise::test {
namespace {

using testing::DoubleNear;
using testing::Each;

graph::EdgeList Ring(VertexId size, bool directed) {
  graph::EdgeList ring = ChainOfBundles(size - 1, 1, directed);
  ring.edges.push_back({size - 1, 0});
  return ring;
}

TEST(Degree, FollowsItsDefinitionWithTheSameBitsOnAnyRanks) {
  for (std::uint32_t seed = 0; seed < 80; ++seed) {
    SCOPED_TRACE(seed);
    const auto [graph, settings, expected] = NewPlainTrial("degree", seed);
    const std::vector<double> alone = Cells("degree", graph, settings);
    ASSERT_TRUE(AreRelativelyNear(alone, expected));
    ASSERT_NO_FATAL_FAILURE(CheckOnAnyRanks("degree", graph, settings, alone));
  }
}

TEST(Degree, AddsDecimalsExactlyAndRefusesASumThatOverflows) {
  graph::EdgeList path{3, false, {{0, 1}, {1, 2}}, graph::ExactWeights{{1, 2}, -1}};
  const algorithms::Settings settings = algorithms::Fitted("degree", path, {});
  EXPECT_THAT(Cells("degree", path, settings), testing::ElementsAre(0.1, 0.3, 0.2));
  path.weights = graph::RoundedWeights{{1e308, 1e308}};
  EXPECT_TRUE(Rejects("scale the weights down", [&] { Cells("degree", path, settings); }));
}

TEST(Jaccard, FollowsItsDefinitionWithTheSameBitsOnAnyRanks) {
  for (std::uint32_t seed = 0; seed < 80; ++seed) {
    SCOPED_TRACE(seed);
    const auto [graph, settings, expected] = NewPlainTrial("jaccard", seed);
    ASSERT_EQ(Cells("jaccard", graph, settings), expected);
    ASSERT_NO_FATAL_FAILURE(CheckOnAnyRanks("jaccard/scores", graph, settings,
                                            Cells("jaccard/scores", graph, settings)));
  }
}

TEST(Neighbours, InCommonAreFoundInListsOfSeveralStretches) {
  std::mt19937 random(5);
  graph::EdgeList graph{.vertex_count = 900};
  std::vector<std::int64_t> weights;
  for (int i = 0; i < 5000; ++i) {
    const auto near = static_cast<VertexId>(random() % (i % 2 == 0 ? 3 : 900));
    graph.edges.push_back({near, static_cast<VertexId>(random() % 900)});
    weights.push_back(1 + i % 9);
  }
  graph.weights = graph::ExactWeights{weights};
  const defined::Network network(graph);
  EXPECT_EQ(Cells("jaccard", graph), defined::Jaccard(network, graph.edges));
  EXPECT_TRUE(
      AreRelativelyNear(Cells("clustering", graph, algorithms::Fitted("clustering", graph, {})),
                        defined::WeightedClustering(network)));
}

TEST(Neighbours, InCommonAreFoundAtAHubWhosePartnersHaveFew) {
  graph::EdgeList wheel = Ring(2000, false);
  for (VertexId v = 0; v < 2000; ++v) wheel.edges.push_back({v, 2000});
  ++wheel.vertex_count;
  const std::vector<double> scores = Cells("jaccard", wheel);
  EXPECT_THAT(std::vector(scores.begin() + 2000, scores.end()), Each(2.0 / 2001));
  CheckOnAnyRanks("jaccard/scores", wheel, {}, Cells("jaccard/scores", wheel));
}

TEST(CoreNumber, PeelsALongPathInAFewRounds) {
  const graph::EdgeList path = ChainOfBundles(50'000, 1, false);
  std::vector<algorithms::Snapshot> snapshots;
  EXPECT_THAT(SaveEachRound(3, "core-number", path, InputFor(path, {}), snapshots), Each(1));
  EXPECT_LT(snapshots.size(), 4);
}

// Each step of its path crosses to the other rank.
graph::EdgeList Zigzag(VertexId half, bool directed) {
  graph::EdgeList path{.vertex_count = 2 * half, .directed = directed};
  for (VertexId v = 0; v < half; ++v) {
    path.edges.push_back({v, half + v});
    if (v + 1 < half) path.edges.push_back({half + v, v + 1});
  }
  return path;
}

TEST(CoreNumber, GoesOnFromTheMiddleOfALevel) {
  graph::EdgeList path = Zigzag(700, false);
  path.edges.push_back({600, 605});
  std::size_t resumed = 0;
  CheckResuming("core-number", path, {}, 2, resumed);
  EXPECT_GT(resumed, 2);
}

TEST(StrongComponents, AreFoundWhereTheSearchesGiveUpForDepth) {
  graph::EdgeList graph = Zigzag(1500, true);
  graph.edges.push_back({2900, 100});
  std::vector<double> alone = Cells("strong-components", graph);
  EXPECT_EQ(std::ranges::count(alone, alone[100]), 2 * 1301);
  EXPECT_EQ(std::ranges::max(alone), 3000 - 2 * 1301);
  EXPECT_EQ(ValuesOnRanks(2, "strong-components", graph, InputFor(graph, {})), alone);
}

TEST(Eigenvector, OfALongPathIsASineThoughPowersWouldTakeAMillionSteps) {
  constexpr VertexId kSize = 1000;
  std::vector<double> sine;
  for (VertexId v = 1; v <= kSize; ++v)
    sine.push_back(std::sin(std::numbers::pi * v / (kSize + 1)) * std::sqrt(2.0 / (kSize + 1)));
  EXPECT_TRUE(AreNear(Cells("eigenvector", ChainOfBundles(kSize - 1, 1, false)), sine, 1e-7));
}

TEST(Eigenvector, SettlesWhereAllCyclesHaveACommonFactor) {
  const graph::EdgeList star{3, true, {{0, 1}, {1, 0}, {0, 2}, {2, 0}, {0, 2}}};
  EXPECT_TRUE(
      AreNear(Cells("eigenvector", star), defined::Eigenvector(defined::Network(star)), 1e-9));
}

TEST(Eigenvector, IsSharedByEqualComponentsAndWithoutEdges) {
  graph::EdgeList stars{7, false, {{0, 1}, {0, 2}, {3, 4}, {3, 5}}};
  const double leaf = std::sqrt(0.125);
  EXPECT_TRUE(
      AreNear(Cells("eigenvector", stars), std::vector{0.5, leaf, leaf, 0.5, leaf, leaf, 0.0}));
  EXPECT_THAT(Cells("eigenvector", {.vertex_count = 4}), Each(0.5));
  EXPECT_THAT(Cells("hits", {.vertex_count = 4}), Each(0));
}

TEST(Spectra, ThatDoNotConvergeAreErrors) {
  const algorithms::Settings brief = {{{"max-iterations", std::int64_t{3}}}};
  for (const char* const algorithm : {"eigenvector", "katz", "hits"}) {
    EXPECT_TRUE(
        Rejects("did not converge in 3 iterations", [&] { Cells(algorithm, Grid(9), brief); }));
  }
  for (const VertexId links : {5, 500}) {
    EXPECT_TRUE(Rejects("eigenvector did not converge",
                        [&] { Cells("eigenvector", ChainOfBundles(links, 1, true)); }));
  }
  for (const double alpha : {0.501, 3.0, 1e300}) {
    EXPECT_TRUE(
        Rejects("about 0.5.", [&] { Cells("katz", Ring(9, false), {{{"alpha", alpha}}}); }));
  }
}

TEST(Katz, HasLengthOneUnlessToldAndTakesAnyAlphaWithoutCycles) {
  EXPECT_THAT(Cells("katz", Ring(16, false)), Each(DoubleNear(0.25, 1e-12)));
  EXPECT_THAT(Cells("katz", ChainOfBundles(3, 1, true), {{{"alpha", 2.0}, {"unnormalized", true}}}),
              testing::ElementsAre(1, 3, 7, 15));
}

}  // namespace
}  // namespace edgewise::test
