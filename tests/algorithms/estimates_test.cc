// Estimates: what a draw counts, and that the promises fail no more often than they say.
#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "algorithms/betweenness/reference.h"
#include "algorithms/estimates/sampling.h"
#include "algorithms/registry.h"
#include "algorithms/run_alone.h"
#include "tests/support/graphs.h"
#include "tests/support/scores.h"

namespace edgewise::test {
namespace {

using algorithms::RowKind;
using algorithms::Settings;
using algorithms::betweenness::Credit;
using algorithms::estimates::Sampler;
using algorithms::estimates::TwoWayGraph;

TEST(Draws, OfAllPairsAddUpToTheExactScores) {
  for (std::uint32_t seed = 0; seed < 420; ++seed) {
    std::mt19937 random(seed);
    const auto lengths = static_cast<Lengths>(seed % 7);
    const graph::EdgeList graph = seed % 5 == 0 ? RandomTown(random, 7, seed % 2 == 0, lengths)
                                                : RandomGraph(random, seed % 2 == 0, lengths);
    if (graph.vertex_count > 100) continue;
    const auto credit = static_cast<Credit>(seed % 3);
    std::vector<VertexId> all(graph.vertex_count);
    std::iota(all.begin(), all.end(), 0);
    const std::vector<double> expected =
        algorithms::betweenness::ReferenceSums(graph, all, credit, 1e-10);

    const TwoWayGraph two_ways(graph);
    Sampler sampler(two_ways, credit == Credit::kEdges ? RowKind::kEdges : RowKind::kVertices,
                    {{{"endpoints", credit == Credit::kAllVertices}}});
    std::vector<double> sums(expected.size());
    for (const VertexId source : all) {
      for (const VertexId target : all) {
        if (source == target) continue;
        for (const auto [row, value] : sampler.SharesOf({source, target})) sums[row] += value;
      }
    }
    ASSERT_TRUE(AreNear(sums, expected)) << seed;
  }
}

TEST(Draws, ShareMorePathsThanADoubleCanCount) {
  const TwoWayGraph chain(ChainOfBundles(2000, 4, false));
  Sampler sampler(chain, RowKind::kEdges, {});
  EXPECT_EQ(std::ranges::count(sampler.SharesOf({0, 2000}), 0.25, &Sampler::Share::value), 8000);
}

TEST(Draws, AreOfAllOrderedPairsAlike) {
  const TwoWayGraph path(ChainOfBundles(3, 1, false));
  const Sampler sampler(path, RowKind::kEdges, {});
  std::array<std::array<int, 4>, 4> counts = {};
  for (int draw = 0; draw < 120'000; ++draw)
    ++counts[sampler.Pair(draw).source][sampler.Pair(draw).target];
  for (VertexId a = 0; a < 4; ++a) {
    for (VertexId b = 0; b < 4; ++b)
      EXPECT_NEAR(counts[a][b], a == b ? 0 : 10'000, a == b ? 0 : 400);
  }
}

// This looks after every toss of a coin, and so stops at the worst moment.
TEST(Bounds, HoldAtAllCountsAtOnceAsOftenAsTheySayAndWouldNotAtHalfTheWidth) {
  constexpr int kRuns = 400;
  int failures = 0;
  int near_misses = 0;
  for (int seed = 0; seed < kRuns; ++seed) {
    std::mt19937 random(seed);
    const double chance = seed % 2 == 0 ? 0.5 : 0.02;
    algorithms::estimates::Sample sample{0, {0}, {0}};
    double worst = 0;
    while (sample.draws++ < 3000) {
      sample.squares[0] = sample.sums[0] += static_cast<double>(random()) < chance * 0x1p32 ? 1 : 0;
      const algorithms::estimates::Bounds bounds({.vertex_count = 1}, RowKind::kVertices, 0.95,
                                                 sample);
      worst = std::max(worst, std::abs(bounds.Mean(0) - chance) / bounds.Width(0));
    }
    failures += worst > 1 ? 1 : 0;
    near_misses += worst > 0.5 ? 1 : 0;
  }
  EXPECT_LE(failures, 0.05 * kRuns);
  EXPECT_GT(near_misses, 0.05 * kRuns);
}

// Each new vertex has four edges, to the ends of earlier ones.
graph::EdgeList SmallWorld(bool directed, bool weighted) {
  std::mt19937 random(1);
  graph::EdgeList graph{7000, directed, {{0, 1}}};
  std::vector<std::int64_t> weights = {1};
  for (VertexId i = 8; i < 4 * graph.vertex_count; ++i) {
    const graph::Edge earlier = graph.edges[random() % graph.edges.size()];
    const VertexId other = random() % 2 == 0 ? earlier.source : earlier.target;
    graph.edges.push_back(i % 2 == 0 ? graph::Edge{i / 4, other} : graph::Edge{other, i / 4});
    weights.push_back(1 + i % 3);
  }
  if (weighted) graph.weights = graph::ExactWeights{weights};
  return graph;
}

struct Estimate {
  Estimate(const std::string& algorithm, const graph::EdgeList& graph, const Settings& settings,
           std::optional<std::uint64_t> top = {}) {
    const Tables tables =
        TablesOf(algorithm, graph, algorithms::Fitted(algorithm, graph, settings, top));
    score = tables[0][0].doubles();
    lower = tables[0][1].doubles();
    upper = tables[0][2].doubles();
    draws = tables[1].back().doubles()[0];
  }

  bool Brackets(const std::vector<double>& exact) const {
    for (std::size_t row = 0; row < exact.size(); ++row) {
      if (exact[row] < lower[row] || exact[row] > upper[row]) return false;
    }
    return true;
  }

  std::vector<double> score;
  std::vector<double> lower;
  std::vector<double> upper;
  double draws = 0;
};

class Promises : public testing::TestWithParam<std::tuple<bool, bool, bool>> {};

TEST_P(Promises, OfAnErrorFailNoMoreOftenThanTheySay) {
  constexpr int kSeeds = 20;
  const auto [of_edges, directed, weighted] = GetParam();
  const std::string algorithm = of_edges ? "edge-betweenness" : "betweenness";
  const graph::EdgeList graph = SmallWorld(directed, weighted);
  const double error = weighted ? 0.05 : 0.02;
  const std::vector<double> exact = Scores(algorithm, graph, {{{"normalized", true}}});
  int failures = 0;
  for (std::int64_t seed = 0; seed < kSeeds; ++seed) {
    const Estimate found(algorithm, graph,
                         {{{"normalized", true}, {"error", error}, {"seed", seed}}});
    ASSERT_GT(found.draws, 0) << "it took the exact run";
    ASSERT_TRUE(AreNear(found.upper, found.score, error * (1 + 1e-9)));
    failures += found.Brackets(exact) && AreNear(found.score, exact, error) ? 0 : 1;
  }
  EXPECT_LE(failures, 0.05 * kSeeds);
}

INSTANTIATE_TEST_SUITE_P(All, Promises,
                         testing::Combine(testing::Bool(), testing::Bool(), testing::Bool()));

TEST(Promise, OfATopFailsNoMoreOftenThanItSays) {
  constexpr int kSeeds = 40;
  constexpr std::size_t kTop = 5;
  constexpr double kError = 0.3;
  const graph::EdgeList graph = SmallWorld(false, false);
  const std::vector<double> exact = Scores("betweenness", graph);
  int failures = 0;
  for (std::int64_t seed = 0; seed < kSeeds; ++seed) {
    const Estimate found("betweenness", graph, {{{"relative-error", kError}, {"seed", seed}}},
                         kTop);
    ASSERT_GT(found.draws, 0) << "it took the exact run";
    std::vector<double> sorted = found.score;
    std::ranges::sort(sorted, std::greater());
    const double least = sorted[kTop - 1];
    bool holds = found.Brackets(exact);
    for (std::size_t row = 0; row < exact.size(); ++row) {
      const bool is_given = found.score[row] >= least;
      // The bounds imply the promise.
      ASSERT_LE(is_given ? found.score[row] / found.lower[row] : found.upper[row] / least,
                1 + kError + 1e-9);
      holds &= is_given ? std::abs(found.score[row] - exact[row]) <= kError * exact[row]
                        : exact[row] <= (1 + kError) * least;
    }
    failures += holds ? 0 : 1;
  }
  EXPECT_LE(failures, 0.05 * kSeeds);
}

TEST(Estimates, DrawMoreForMoreConfidenceAndOtherPairsForAnotherSeed) {
  const graph::EdgeList graph = SmallWorld(false, false);
  const auto with = [&](const Settings::Entry& more) {
    return Estimate("betweenness", graph, {{{"error", 0.02}, more}});
  };
  const Estimate usual = with({"seed", std::int64_t{0}});
  EXPECT_GT(with({"confidence", 0.99999}).draws, 1.3 * usual.draws);
  EXPECT_NE(with({"seed", std::int64_t{1}}).score, usual.score);
  EXPECT_TRUE(
      with({"endpoints", true}).Brackets(Scores("betweenness", graph, {{{"endpoints", true}}})));
}

// The driver is told that a draw costs a tick, and that the first has met one vertex.
TEST(Estimates, DoNotGiveUpForAnEarlyForecastUnlessItIsHopeless) {
  const graph::EdgeList graph = SmallWorld(false, false);
  const auto& plan =
      std::get<algorithms::StagedPlan>(algorithms::FindStage("betweenness/estimate").plan);
  const auto stage_after_one_draw = [&](double exact_cost) {
    const Settings settings = {{{"error", 1e-4}}};
    Bytes state;
    plan.decide(graph, settings, state, nullptr);
    const Tables survey = {{{std::vector{exact_cost}}, {std::vector{1.0}}}};
    plan.decide(graph, settings, state, &survey);
    std::vector<double> shares(graph.vertex_count);
    shares[0] = 1;
    const Tables drawn = {{{shares}, {shares}},
                          {{std::vector<std::int64_t>{1}}, {std::vector{1.0}}}};
    return std::get<algorithms::Stage>(plan.decide(graph, settings, state, &drawn)).algorithm;
  };
  // That forecasts some 2e9 draws.
  EXPECT_EQ(stage_after_one_draw(1e9), "betweenness/draws");
  EXPECT_EQ(stage_after_one_draw(1e8), "betweenness");
}

TEST(Estimates, AreTheExactRunWhereThatIsCheaperOrNoPairsCanBeDrawn) {
  const graph::EdgeList world = SmallWorld(false, false);
  const Settings::Entry radius = {"radius", std::vector{2.0}};
  for (const auto& [graph, error, others] :
       std::vector<std::tuple<graph::EdgeList, double, Settings>>{
           {Grid(3), 0.5, {}},
           {{.vertex_count = 1}, 0.5, {}},
           {world, 1e-4, {}},
           {ChainOfBundles(100'000, 1, false), 0.1, {}},
           {world, 0.5, {{radius}}}}) {
    Settings settings = others;
    settings.entries.push_back({"error", error});
    const Estimate found("edge-betweenness", graph, settings);
    EXPECT_EQ(found.draws, 0);
    EXPECT_TRUE(found.score == Scores("edge-betweenness", graph, others));
    EXPECT_TRUE(found.lower == found.score && found.upper == found.score);
  }
  EXPECT_EQ(Estimate("betweenness", world, {{{"relative-error", 0.5}}}, 1'000'000).draws, 0);
}

}  // namespace
}  // namespace edgewise::test
