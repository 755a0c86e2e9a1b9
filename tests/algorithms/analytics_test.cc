// The algorithms other than betweenness against their definitions, with threads as ranks.
#include <gmock/gmock.h>

#include <future>
#include <numeric>

#include "algorithms/lanes/nearest_first.h"
#include "algorithms/partitioned/round_loop.h"
#include "comms/local/local_fabric.h"
#include "graph/frozen_graph.h"
#include "graph/partition.h"
#include "tests/support/cases.h"
#include "tests/support/errors.h"
#include "tests/support/plain.h"
#include "tests/support/scores.h"

namespace edgewise::test {
namespace {

using graph::Csr;
using testing::ElementsAre;

// Calls `body` on each of `ranks` threads with its loop and partition, and joins what they return.
template <typename Body>
std::vector<double> OnRanks(std::uint32_t ranks, const graph::EdgeList& graph, Body body) {
  const comms::LocalFabric fabric;
  std::vector<std::unique_ptr<comms::Communicator>> members(ranks);
  std::vector<Bytes> addresses(ranks);
  for (std::uint32_t rank = 0; rank < ranks; ++rank)
    addresses[rank] = (members[rank] = fabric())->address();
  const auto run = [&](std::uint32_t rank) {
    members[rank]->Connect(addresses, Clock::now() + std::chrono::minutes(1));
    const std::shared_ptr<device::Device> cpu = device::OpenCpu();
    const algorithms::Peers peers(*cpu, *members[rank], *members[rank]);
    algorithms::RoundLoop loop(peers, ranks == 2 ? 2 : 1);
    return body(loop, graph::FrozenEdges::Of(graph).Partition(rank, ranks).Thaw());
  };
  std::vector<std::future<std::vector<double>>> parts(ranks);
  for (std::uint32_t rank = 0; rank < ranks; ++rank)
    parts[rank] = std::async(std::launch::async, run, rank);
  std::vector<double> values;
  for (auto& part : parts) std::ranges::copy(part.get(), std::back_inserter(values));
  return values;
}

algorithms::ProgramInput InputFor(const graph::EdgeList& graph,
                                  const algorithms::Settings& settings) {
  algorithms::ProgramInput input{settings, std::vector<algorithms::Index>(graph.vertex_count)};
  std::iota(input.id_order.begin(), input.id_order.end(), 0);
  return input;
}

std::vector<double> ValuesOnRanks(std::uint32_t ranks, const std::string& algorithm,
                                  const graph::EdgeList& graph,
                                  const algorithms::ProgramInput& input) {
  return OnRanks(ranks, graph, [&](algorithms::RoundLoop& loop, const graph::EdgeList& partition) {
    return NumbersOf(loop.RunStage(algorithm, partition, input));
  });
}

// One after each round but the last. Also returns the values that the rounds then come to.
std::vector<double> SaveEachRound(std::uint32_t ranks, const std::string& algorithm,
                                  const graph::EdgeList& graph,
                                  const algorithms::ProgramInput& input,
                                  std::vector<algorithms::Snapshot>& snapshots) {
  std::vector<std::vector<algorithms::Snapshot>> by_rank(ranks);
  std::vector<double> values =
      OnRanks(ranks, graph, [&](algorithms::RoundLoop& loop, const graph::EdgeList& partition) {
        const std::unique_ptr<algorithms::ShardBuilder> builder = loop.StartShard(partition);
        loop.RunStretch(*builder, Duration::max(), {});
        const algorithms::Shard shard = builder->TakeShard();
        const std::unique_ptr<algorithms::Program> program = loop.Start(algorithm, shard, input);
        while (loop.RunStretch(*program, {}, {}) < 1)
          by_rank[shard.peers().rank()].push_back(loop.Save(*program));
        return NumbersOf(loop.ValuesOf(*program));
      });
  snapshots = by_rank.front();
  for (const std::vector<algorithms::Snapshot>& parts : std::span(by_rank).subspan(1)) {
    for (std::size_t round = 0; round < parts.size(); ++round)
      std::ranges::copy(parts[round].by_vertex, std::back_inserter(snapshots[round].by_vertex));
  }
  return values;
}

class Partitioned : public testing::TestWithParam<std::string> {};

TEST_P(Partitioned, FollowsItsDefinitionWithTheSameBitsOnAnyRanks) {
  int with_idle_ranks = 0;
  for (std::uint32_t seed = 0; seed < 160; ++seed) {
    SCOPED_TRACE(seed);
    const auto [graph, settings, expected] = NewPlainTrial(GetParam(), seed);
    const std::vector<double> alone = Scores(GetParam(), graph, settings);
    ASSERT_TRUE(AreRelativelyNear(alone, expected));
    for (const std::uint32_t ranks : {2, 3, 7})
      ASSERT_TRUE(
          AreNear(ValuesOnRanks(ranks, GetParam(), graph, InputFor(graph, settings)), alone, 0))
          << ranks;
    with_idle_ranks += graph.vertex_count < 7 ? 1 : 0;
  }
  EXPECT_GT(with_idle_ranks, 5);
}

TEST_P(Partitioned, GoesOnFromAnySnapshotToTheSameBitsOnOtherRanks) {
  std::size_t resumed = 0;
  for (std::uint32_t seed = 0; seed < 48; ++seed) {
    SCOPED_TRACE(seed);
    const auto [graph, settings, expected] = NewPlainTrial(GetParam(), seed);
    const std::vector<double> alone = Scores(GetParam(), graph, settings);
    algorithms::ProgramInput input = InputFor(graph, settings);
    std::vector<algorithms::Snapshot> snapshots;
    ASSERT_TRUE(AreNear(SaveEachRound(3, GetParam(), graph, input, snapshots), alone, 0));
    for (std::size_t round = 0; round < snapshots.size(); round += 1 + round, ++resumed) {
      input.checkpoint = snapshots[round];
      std::vector<algorithms::Snapshot> later;
      ASSERT_TRUE(AreNear(SaveEachRound(3, GetParam(), graph, input, later), alone, 0));
      ASSERT_LT(later.size(), snapshots.size()) << "it began again";
      ASSERT_TRUE(AreNear(ValuesOnRanks(1 + seed % 2, GetParam(), graph, input), alone, 0));
    }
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
