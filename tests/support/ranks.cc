#include "tests/support/ranks.h"

#include <future>
#include <numeric>

#include "comms/local/local_fabric.h"
#include "graph/frozen_graph.h"
#include "tests/support/scores.h"

namespace edgewise::test {

std::vector<double> OnRanks(std::uint32_t ranks, const graph::EdgeList& graph,
                            const RankBody& body) {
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
    return CellsOf(loop.RunStage(algorithm, partition, input).front());
  });
}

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
        return CellsOf(loop.ValuesOf(*program));
      });
  snapshots = by_rank.front();
  for (const std::vector<algorithms::Snapshot>& parts : std::span(by_rank).subspan(1)) {
    for (std::size_t round = 0; round < parts.size(); ++round)
      std::ranges::copy(parts[round].by_vertex, std::back_inserter(snapshots[round].by_vertex));
  }
  return values;
}

void CheckOnAnyRanks(const std::string& algorithm, const graph::EdgeList& graph,
                     const algorithms::Settings& settings, const std::vector<double>& alone) {
  for (const std::uint32_t ranks : {2, 3, 7}) {
    ASSERT_TRUE(
        AreNear(ValuesOnRanks(ranks, algorithm, graph, InputFor(graph, settings)), alone, 0))
        << ranks;
  }
}

void CheckResuming(const std::string& algorithm, const graph::EdgeList& graph,
                   const algorithms::Settings& settings, std::uint32_t others,
                   std::size_t& resumed) {
  const std::vector<double> alone = Cells(algorithm, graph, settings);
  algorithms::ProgramInput input = InputFor(graph, settings);
  std::vector<algorithms::Snapshot> snapshots;
  ASSERT_TRUE(AreNear(SaveEachRound(3, algorithm, graph, input, snapshots), alone, 0));
  for (std::size_t round = 0; round < snapshots.size(); round += 1 + round, ++resumed) {
    input.checkpoint = snapshots[round];
    std::vector<algorithms::Snapshot> later;
    ASSERT_TRUE(AreNear(SaveEachRound(3, algorithm, graph, input, later), alone, 0));
    ASSERT_LT(later.size(), snapshots.size()) << "it began again";
    ASSERT_TRUE(AreNear(ValuesOnRanks(others, algorithm, graph, input), alone, 0));
  }
}

}  // namespace edgewise::test
