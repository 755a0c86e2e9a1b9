// The algorithms other than betweenness against their definitions, with threads as ranks.
#include <gmock/gmock.h>

#include <future>
#include <numeric>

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
