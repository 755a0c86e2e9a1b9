#include <gmock/gmock.h>

#include "graph/frozen_graph.h"
#include "graph/labeled_graph.h"
#include "graph/partition.h"
#include "tests/support/errors.h"
#include "tests/support/graphs.h"

namespace edgewise::test {
namespace {

using testing::ElementsAre;

TEST(GraphBuilder, MergesRepeatsIntoTheFirstRowWithTheSmallestWeight) {
  GraphBuilder builder({.weighted = true});
  builder.AddVertex("alone");
  builder.AddEdge("b", "a", "0.7");
  builder.AddEdge("a", "c", 0.1);
  builder.AddEdge("a", "b", "0.25");
  builder.AddEdge("b", "a", "9");
  const Graph graph = builder.Build();
  const graph::EdgeList& edges = graph::GraphAccess::Unwrap(graph).topology;
  EXPECT_THAT(edges.edges, ElementsAre(graph::Edge{1, 2}, graph::Edge{2, 3}));
  EXPECT_EQ(edges.weights, graph::Weights(graph::ExactWeights{{25, 10}, -2}));
  EXPECT_EQ(builder.Build().info().vertices, 0);
}

TEST(GraphBuilder, KeepsNoTraceOfARefusedEdge) {
  GraphBuilder builder;
  EXPECT_TRUE(Rejects("empty", [&] { builder.AddEdge("a", ""); }));
  EXPECT_TRUE(Rejects("not weighted", [&] { builder.AddEdge("a", "b", 1.0); }));
  EXPECT_TRUE(Rejects("longer than",
                      [&] { builder.AddEdge("a", std::string(graph::kMaxIdBytes + 1, 'x')); }));
  EXPECT_EQ(builder.Build().info().vertices, 0);
}

TEST(Partitions, AreEvenAndAddUpToTheGraph) {
  std::mt19937 random(1);
  for (const Lengths lengths : {Lengths::kNone, Lengths::kSmall, Lengths::kRounded}) {
    for (const std::uint32_t count : {1, 2, 7, 2000}) {
      const graph::EdgeList graph = RandomGraph(random, count % 2 == 0, lengths);
      graph::EdgeList gathered = graph::FrozenEdges::Of(graph).Partition(0, count).Thaw();
      for (std::uint32_t i = 1; i < count; ++i) {
        const graph::EdgeList partition = graph::FrozenEdges::Of(graph).Partition(i, count).Thaw();
        EXPECT_LE(partition.edge_count(), graph.edge_count() / count + 1);
        graph::AppendPartition(gathered, partition);
      }
      EXPECT_EQ(gathered, graph);
    }
  }
}

}  // namespace
}  // namespace edgewise::test
