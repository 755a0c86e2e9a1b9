// No thread of a partitioned algorithm is left alone with a hub.
#include <gtest/gtest.h>

#include "algorithms/run_alone.h"
#include "tests/doubles/warps/meter.h"
#include "tests/gpu/rig.h"
#include "tests/support/cases.h"
#include "tests/support/plain.h"
#include "tests/support/scores.h"

namespace edgewise::test {
namespace {

constexpr VertexId kSpokes = 100'000;

// Triangles that share vertex 0. If directed, it has kSpokes arcs each way. One more vertex leads
// to it, so that a search comes upon it on its way.
graph::EdgeList Windmill(bool directed) {
  graph::EdgeList graph{.vertex_count = kSpokes + 2, .directed = directed, .edges = {{1, 0}}};
  for (VertexId v = 2; v < graph.vertex_count; ++v) {
    graph.edges.push_back({0, v});
    if (directed) graph.edges.push_back({v, 0});
    if (v % 2 == 0) graph.edges.push_back({v, v + 1});
  }
  if (directed)
    graph.weights = graph::ExactWeights{std::vector<std::int64_t>(graph.edges.size(), 1)};
  return graph;
}

algorithms::Settings ForTheWindmill(const std::string& algorithm) {
  if (algorithm == "bfs" || algorithm == "sssp")
    return {{{"source", algorithms::Settings::VertexSet{1}}, {"predecessors", true}}};
  if (algorithm == "pagerank" || algorithm == "leiden") return {{{"iterations", std::int64_t{1}}}};
  if (algorithm == "katz") return {{{"alpha", 1e-5}, {"tolerance", 1e-3}}};
  if (algorithm == "eigenvector" || algorithm == "hits") return {{{"tolerance", 1.0}}};
  return {};
}

class HubThreads : public OnDevice, public testing::WithParamInterface<std::string> {};

TEST_P(HubThreads, EachTouchFewerItemsThanTheHubHasArcs) {
  for (const bool directed : {false, true}) {
    const graph::EdgeList graph = Windmill(directed);
    const algorithms::Settings settings =
        algorithms::Fitted(GetParam(), graph, ForTheWindmill(GetParam()));
    const std::uint64_t most =
        doubles::MostAccessesOfAThread([&] { TablesOf(GetParam(), graph, settings, *device); });
    EXPECT_GT(most, 0) << directed;
    EXPECT_LT(most, kSpokes) << directed;
  }
}

INSTANTIATE_TEST_SUITE_P(Partitioned, HubThreads, testing::ValuesIn(PartitionedAlgorithms()),
                         NameOfCase);
INSTANTIATE_TEST_SUITE_P(Others, HubThreads, testing::Values("degree", "jaccard", "leiden"),
                         NameOfCase);

}  // namespace
}  // namespace edgewise::test
