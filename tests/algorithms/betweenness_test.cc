// The corners that random graphs do not reach.
#include <gmock/gmock.h>

#include <functional>

#include "algorithms/betweenness/prepared.h"
#include "algorithms/betweenness/reference.h"
#include "algorithms/betweenness/request.h"
#include "algorithms/registry.h"
#include "tests/support/errors.h"
#include "tests/support/graphs.h"
#include "tests/support/scores.h"

namespace edgewise::test {
namespace {

using algorithms::betweenness::Credit;
using testing::ElementsAre;
using Vertices = algorithms::Settings::VertexSet;

Vertices Sample(VertexId n, std::int64_t count, std::int64_t seed) {
  return algorithms::betweenness::Request({}, n, {{{"samples", count}, {"seed", seed}}})
      .ChooseSources();
}

// 3^1500 outgrows the SIMD replay from most sources, but not from those in the middle.
TEST(PathCounts, BeyondADoubleGiveTheClosedForm) {
  constexpr VertexId kLinks = 1500;
  std::vector<double> edges;
  std::vector<double> inner;
  std::vector<double> with_ends;
  for (VertexId v = 0; v <= kLinks; ++v) {
    const double i = v;
    if (i < kLinks) edges.insert(edges.end(), 3, (i + 1) * (kLinks - i) / 3);
    inner.push_back(i * (kLinks - i));
    with_ends.push_back(inner.back() + kLinks);
  }
  for (const bool directed : {false, true}) {
    graph::EdgeList chain = ChainOfBundles(kLinks, 3, directed);
    EXPECT_TRUE(
        AreNear(Scores("edge-betweenness", chain, {{{"batch-width", std::int64_t{32}}}}), edges));
    EXPECT_TRUE(AreNear(Scores("betweenness", chain), inner));
    chain.weights = graph::ExactWeights{std::vector<std::int64_t>(chain.edges.size(), 2)};
    EXPECT_TRUE(AreNear(Scores("betweenness", chain, {{{"endpoints", true}}}), with_ends));
  }
}

TEST(PathCounts, BeyondALongDoubleDoToo) {
  constexpr VertexId kLinks = 40'000;
  std::vector<double> expected;
  for (VertexId i = 0; i < kLinks; ++i) expected.insert(expected.end(), 4, (kLinks - i) / 4.0);
  EXPECT_TRUE(AreNear(
      Scores("edge-betweenness", ChainOfBundles(kLinks, 4, true), {{{"sources", Vertices{0}}}}),
      expected));
}

// The counts of one level span hundreds of powers of ten: 1 along the sides, and in the far corner
// 1e359, which the SIMD replay holds, or 1e599, which it does not.
TEST(PathCounts, OfALargeGridAgreeWithTheReference) {
  for (const VertexId side : {600, 1000}) {
    graph::EdgeList grid = Grid(side);
    grid.directed = true;
    const Vertices corner = {0};
    EXPECT_TRUE(AreNear(Scores("edge-betweenness", grid, {{{"sources", corner}}}),
                        algorithms::betweenness::ReferenceSums(grid, corner, Credit::kEdges, 0)));
  }
}

TEST(Ties, OfRoundedWeightsFollowTheTolerance) {
  const graph::EdgeList graph = Triangle({1, 1 + 1e-6, 2});
  EXPECT_THAT(Scores("edge-betweenness", graph), ElementsAre(1, 1, 1));
  EXPECT_THAT(Scores("edge-betweenness", graph, {{{"tie-tolerance", 1e-5}}}),
              ElementsAre(1.5, 1.5, 0.5));
  EXPECT_THAT(Scores("edge-betweenness", Triangle({0.1, 0.2, 0.3})), ElementsAre(1.5, 1.5, 0.5));
  EXPECT_THAT(Scores("edge-betweenness", Triangle({0.1, 0.2, 0.3}), {{{"tie-tolerance", 0.0}}}),
              ElementsAre(1, 1, 1));
}

TEST(Ties, SurviveWeightsWhoseSumsOutgrowADouble) {
  const graph::EdgeList square{.vertex_count = 4,
                               .edges = {{0, 1}, {1, 2}, {2, 3}, {3, 0}},
                               .weights = graph::RoundedWeights{std::vector(4, 1.5e308)}};
  EXPECT_THAT(Scores("edge-betweenness", square), ElementsAre(2, 2, 2, 2));
}

TEST(Ties, NameAWeightThatRoundingLoses) {
  try {
    Scores("edge-betweenness", Triangle({1, 1e-30, 5}));
    FAIL() << "nothing was thrown";
  } catch (const graph::EdgeError& error) {
    EXPECT_EQ(error.edge(), 1);
  }
  // Here both its ends have another way in.
  EXPECT_THAT(Scores("edge-betweenness", Triangle({1, 1e-30, 1}), {{{"sources", Vertices{0}}}}),
              ElementsAre(0.5, 0, 0.5));
}

TEST(Samples, AreDistinctUniformAndSetByTheSeed) {
  std::vector<int> drawn(10);
  for (int seed = 0; seed < 10'000; ++seed) {
    const Vertices sample = Sample(10, 3, seed);
    ASSERT_EQ(sample.size(), 3);
    ASSERT_EQ(std::ranges::adjacent_find(sample, std::greater_equal()), sample.end());
    for (const VertexId v : sample) ++drawn[v];
  }
  for (const int count : drawn) EXPECT_NEAR(count, 3000, 200);
  // Users publish their seeds, so the draw must never change.
  EXPECT_THAT(Sample(1000, 4, 0), ElementsAre(366, 694, 718, 993));
}

TEST(Samples, OfAllVerticesOrMoreAreTheExactResult) {
  const graph::EdgeList grid = Grid(9);
  for (const char* algorithm : {"edge-betweenness", "betweenness"}) {
    EXPECT_EQ(Scores(algorithm, grid, {{{"samples", std::int64_t{1} << 40U}}}),
              Scores(algorithm, grid));
  }
}

TEST(Batches, AreWideOnlyWhereTheirSourcesLieClose) {
  const graph::EdgeList grid = Grid(400);
  const auto width = [&](const algorithms::Settings& settings) {
    return algorithms::betweenness::Prepare(
               algorithms::betweenness::Prune(grid),
               {algorithms::RowKind::kEdges, grid.vertex_count, settings})
        .prepared.core.width;
  };
  EXPECT_EQ(width({}), 32);
  EXPECT_EQ(width({{{"samples", std::int64_t{5000}}}}), 8);
  EXPECT_EQ(width({{{"samples", std::int64_t{1000}}}}), 8);
  EXPECT_EQ(width({{{"samples", std::int64_t{256}}}}), 1);
  EXPECT_EQ(width({{{"samples", std::int64_t{256}}, {"batch-width", std::int64_t{32}}}}), 32);
}

TEST(Betweenness, OfNoVerticesHasNoRows) {
  EXPECT_THAT(Scores("edge-betweenness", {}), ElementsAre());
  EXPECT_THAT(Scores("betweenness", {.directed = true, .weights = graph::ExactWeights()}),
              ElementsAre());
}

// Stored checkpoints are sums of these tasks. If this fails, raise the version of the plan.
TEST(Betweenness, HasTheTasksThatItsVersionSays) {
  const graph::EdgeList grid = Grid(20);
  const algorithms::Algorithm& algorithm = algorithms::FindAlgorithm("edge-betweenness");
  for (const auto& [settings, version, of_many, sum] :
       {std::tuple(algorithms::OnTheFirstPlan({}), "version 2", "78 tasks", 240.5570417),
        std::tuple(algorithms::Settings(), "version 3", "39 tasks", 481.1140833)}) {
    EXPECT_EQ(algorithm.estimate({.vertices = 400}, settings).version,
              version + std::string(", width 32, 13 tasks"));
    EXPECT_THAT(algorithm.estimate({.vertices = 10'000}, settings).version,
                testing::EndsWith(of_many));
    const std::unique_ptr<algorithms::Query> query = QueryOf("edge-betweenness", grid, settings);
    algorithms::FixedSums sums(query->sum_count());
    query->NewRunner()->Run({{{5, 13}}}, sums, {});
    EXPECT_NEAR(sums[400], sum, 1e-6);
  }
}

TEST(Betweenness, StopsWhenAsked) {
  const std::unique_ptr<algorithms::Query> query = QueryOf("betweenness", Grid(4));
  algorithms::FixedSums sums(query->sum_count());
  std::stop_source stop;
  stop.request_stop();
  EXPECT_TRUE(FailsWith(ErrorCode::kCancelled, "stopped", [&] {
    query->NewRunner()->Run({{algorithms::TaskShare()}}, sums, stop.get_token());
  }));
}

}  // namespace
}  // namespace edgewise::test
