// The algorithms other than betweenness against their definitions, with threads as ranks.
#include <gmock/gmock.h>

#include <numeric>

#include "algorithms/lanes/nearest_first.h"
#include "tests/support/cases.h"
#include "tests/support/errors.h"
#include "tests/support/plain.h"
#include "tests/support/ranks.h"
#include "tests/support/scores.h"

namespace edgewise::test {
namespace {

using graph::Csr;
using testing::ElementsAre;

class Partitioned : public testing::TestWithParam<std::string> {};

TEST_P(Partitioned, FollowsItsDefinitionWithTheSameBitsOnAnyRanks) {
  int with_idle_ranks = 0;
  for (std::uint32_t seed = 0; seed < 160; ++seed) {
    SCOPED_TRACE(seed);
    const auto [graph, settings, expected] = NewPlainTrial(GetParam(), seed);
    const std::vector<double> alone = Cells(GetParam(), graph, settings);
    ASSERT_TRUE(AreRelativelyNear(alone, expected));
    ASSERT_NO_FATAL_FAILURE(CheckOnAnyRanks(GetParam(), graph, settings, alone));
    with_idle_ranks += graph.vertex_count < 7 ? 1 : 0;
  }
  EXPECT_GT(with_idle_ranks, 5);
}

TEST_P(Partitioned, GoesOnFromAnySnapshotToTheSameBitsOnOtherRanks) {
  std::size_t resumed = 0;
  for (std::uint32_t seed = 0; seed < 48; ++seed) {
    SCOPED_TRACE(seed);
    const auto [graph, settings, expected] = NewPlainTrial(GetParam(), seed);
    ASSERT_NO_FATAL_FAILURE(CheckResuming(GetParam(), graph, settings, 1 + seed % 2, resumed));
  }
  EXPECT_GT(resumed, 30);
}

INSTANTIATE_TEST_SUITE_P(All, Partitioned, testing::ValuesIn(PartitionedAlgorithms()), NameOfCase);

TEST(Shards, AreBalancedByArcsAndNotByVertices) {
  graph::EdgeList graph = Grid(40);
  for (VertexId hub = 0; hub < 10; ++hub) {
    for (VertexId v = 0; v < graph.vertex_count; v += 4) graph.edges.push_back({hub, v});
  }
  const std::vector<double> loads =
      OnRanks(4, graph, [](algorithms::RoundLoop& loop, const graph::EdgeList& part) {
        const std::unique_ptr<algorithms::ShardBuilder> builder = loop.StartShard(part);
        loop.RunStretch(*builder, Duration::max(), {});
        const algorithms::Shard shard = builder->TakeShard();
        return std::vector{static_cast<double>(shard.far.size() + shard.owners.own_count())};
      });
  // To within the arcs of one hub.
  const double even = (2.0 * graph.edge_count() + graph.vertex_count) / 4;
  EXPECT_THAT(loads, testing::Each(testing::DoubleNear(even, 410)));
}

TEST(Sssp, AddsDecimalsExactlyAndRefusesADistanceThatOverflows) {
  const algorithms::Settings source = {{{"source", algorithms::Settings::VertexSet{0}}}};
  graph::EdgeList path{3, true, {{0, 1}, {1, 2}}, graph::ExactWeights{{1, 2}, -1}};
  EXPECT_THAT(Scores("sssp", path, source), ElementsAre(0, 0.1, 0.3));
  path.weights = graph::RoundedWeights{{1e308, 1e308}};
  EXPECT_TRUE(Rejects("scale the weights down", [&] { Scores("sssp", path, source); }));
}

algorithms::Settings FromFirst() { return {{{"source", algorithms::Settings::VertexSet{0}}}}; }

std::size_t RoundsOf(std::uint32_t ranks, const std::string& algorithm,
                     const graph::EdgeList& graph, const algorithms::Settings& settings) {
  std::vector<algorithms::Snapshot> snapshots;
  SaveEachRound(ranks, algorithm, graph, InputFor(graph, settings), snapshots);
  return snapshots.size() + 1;
}

TEST(Bfs, TakesFarFewerRoundsThanAPathHasHops) {
  const graph::EdgeList path = ChainOfBundles(5000, 1, false);
  std::vector<double> depths(path.vertex_count);
  std::iota(depths.begin(), depths.end(), 0);
  for (const std::uint32_t ranks : {1, 3}) {
    EXPECT_EQ(ValuesOnRanks(ranks, "bfs", path, InputFor(path, FromFirst())), depths);
    EXPECT_LT(RoundsOf(ranks, "bfs", path, FromFirst()), 50);
  }
}

TEST(Sssp, TakesFewRoundsOnAChainWhoseStopsHaveDearEdgesToo) {
  graph::EdgeList chain = ChainOfBundles(9000, 1, true);
  std::vector<std::int64_t> lengths(chain.edges.size(), 1);
  std::vector<double> distances = {0};
  for (VertexId v = 1; v < chain.vertex_count; ++v) {
    chain.edges.push_back({0, v});
    lengths.push_back(v == 1 ? 1 : 1'000'000 + v);
    distances.push_back(v);
  }
  chain.weights = graph::ExactWeights{lengths};
  for (const std::uint32_t ranks : {1, 3}) {
    EXPECT_EQ(ValuesOnRanks(ranks, "sssp", chain, InputFor(chain, FromFirst())), distances);
    EXPECT_LT(RoundsOf(ranks, "sssp", chain, FromFirst()), 80);
  }
}

TEST(Sssp, GoesOnFromAnySnapshotOfADeepSearchWithWideWeights) {
  std::mt19937 random(3);
  graph::EdgeList town = RandomTown(random, 50, false, Lengths::kNone);
  town.edges.push_back({0, 1275});
  std::vector<double> lengths(town.edges.size());
  for (double& length : lengths) length = std::pow(1.01, random() % 2800) / 1e6;
  town.weights = graph::RoundedWeights{lengths};
  const Csr csr = graph::BuildCsr(town.vertex_count, town.edges, false);
  std::vector<double> by_arc;
  by_arc.reserve(csr.arc_count());
  for (const EdgeId edge : csr.edge) by_arc.push_back(lengths[edge]);
  algorithms::NearestFirst<double> dijkstra(csr, by_arc);
  dijkstra.Run({0, 1}, {});
  std::vector<double> expected(town.vertex_count, HUGE_VAL);
  for (const VertexId v : dijkstra.order()) expected[v] = dijkstra.distance(v);

  algorithms::ProgramInput input = InputFor(town, FromFirst());
  std::vector<algorithms::Snapshot> snapshots;
  EXPECT_EQ(SaveEachRound(3, "sssp", town, input, snapshots), expected);
  ASSERT_GT(snapshots.size(), 18) << "it never ran alone";
  for (const algorithms::Snapshot& snapshot : snapshots) {
    input.checkpoint = snapshot;
    ASSERT_EQ(ValuesOnRanks(2, "sssp", town, input), expected);
  }
}

TEST(PageRank, GainsByMomentumOnStreetsAndLosesLittleOnACycle) {
  std::mt19937 random(4);
  graph::EdgeList cycle = ChainOfBundles(3, 1, true);
  cycle.edges.push_back({3, 0});
  for (; cycle.vertex_count < 300; ++cycle.vertex_count)
    cycle.edges.push_back({cycle.vertex_count, 0});
  // Plain steps take up to 146 rounds, as 2 x 0.85^146 is the tolerance.
  for (const auto& [graph, most_rounds] :
       {std::pair(RandomTown(random, 30, false, Lengths::kNone), 60), std::pair(cycle, 160)}) {
    EXPECT_LT(RoundsOf(1, "pagerank", graph, {}), most_rounds);
    EXPECT_TRUE(AreNear(Scores("pagerank", graph),
                        Scores("pagerank", graph, {{{"iterations", std::int64_t{300}}}}), 1e-9));
    const std::vector<double> alone = Scores("pagerank", graph);
    algorithms::ProgramInput input = InputFor(graph, {});
    std::vector<algorithms::Snapshot> snapshots;
    EXPECT_EQ(SaveEachRound(3, "pagerank", graph, input, snapshots), alone);
    EXPECT_GT(snapshots.back().by_vertex.size(), snapshots.front().by_vertex.size())
        << "it had no momentum";
    for (std::size_t round = 0; round < snapshots.size(); round += 3) {
      input.checkpoint = snapshots[round];
      ASSERT_EQ(ValuesOnRanks(2, "pagerank", graph, input), alone) << round;
    }
  }
}

TEST(Clustering, CountsTheTrianglesOfACliqueWhoseListsAreLong) {
  graph::EdgeList clique{.vertex_count = 300};
  for (VertexId a = 0; a < clique.vertex_count; ++a) {
    for (VertexId b = 0; b < a; ++b) clique.edges.push_back({a, b});
  }
  EXPECT_THAT(Scores("clustering", clique), testing::Each(1));
}

class Centrality : public testing::TestWithParam<std::string> {};

TEST_P(Centrality, FollowsItsDefinition) {
  for (std::uint32_t seed = 0; seed < 320; ++seed) {
    const auto [graph, settings, expected] = NewPlainTrial(GetParam(), seed);
    ASSERT_TRUE(AreRelativelyNear(Scores(GetParam(), graph, settings), expected)) << seed;
  }
}

INSTANTIATE_TEST_SUITE_P(Both, Centrality, testing::Values("closeness", "harmonic"), NameOfCase);

}  // namespace
}  // namespace edgewise::test
