// Each shortcut of betweenness on the graphs that it is made for: it is taken, and changes no
// score.
#include <gmock/gmock.h>

#include <numeric>

#include "algorithms/betweenness/prepared.h"
#include "algorithms/lanes/search.h"
#include "algorithms/lanes/source_order.h"
#include "tests/support/scores.h"
#include "tests/support/trials.h"

namespace edgewise::test {
namespace {

using algorithms::betweenness::Credit;

algorithms::betweenness::Preparation Prepare(const graph::EdgeList& graph) {
  return algorithms::betweenness::Prepare(algorithms::betweenness::Prune(graph),
                                          {algorithms::RowKind::kEdges, graph.vertex_count, {}});
}

void AddWeights(graph::EdgeList& graph, std::mt19937& random, std::uint32_t most) {
  auto& weights = graph.weights.emplace<graph::ExactWeights>().values;
  while (weights.size() < graph.edges.size())
    weights.push_back(1 + static_cast<int>(random() % most));
}

// With random options, for each kind of credit.
void ExpectRight(const graph::EdgeList& graph, std::uint32_t seed) {
  for (const Credit credit : {Credit::kEdges, Credit::kInnerVertices, Credit::kAllVertices}) {
    std::mt19937 random(seed);
    const Trial trial = RandomTrialOn(graph, credit, random);
    ASSERT_TRUE(AreNear(Scores(trial.algorithm, graph, trial.settings), Expected(trial))) << seed;
  }
}

// Rings of 3 to 6 with chords, each joined to an earlier vertex directly or by a bridge.
graph::EdgeList GluedRings(std::mt19937& random) {
  graph::EdgeList graph{.vertex_count = 1};
  for (int ring = 0; ring < 20; ++ring) {
    auto first = static_cast<VertexId>(random() % graph.vertex_count);
    if (random() % 4 == 0)
      graph.edges.push_back({std::exchange(first, graph.vertex_count), graph.vertex_count++});
    VertexId last = first;
    for (auto more = 2 + random() % 4; more > 0; --more) {
      graph.edges.push_back({std::exchange(last, graph.vertex_count), graph.vertex_count++});
      if (more == 1 || random() % 3 == 0) graph.edges.push_back({last, first});
    }
  }
  return graph;
}

TEST(Blocks, AreSearchedAloneAndChangeNoScore) {
  for (std::uint32_t seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    graph::EdgeList graph = GluedRings(random);
    if (seed % 2 == 0) AddWeights(graph, random, 3);
    ExpectRight(graph, seed);

    const algorithms::LaneGraph core = algorithms::BuildLaneGraph(Prepare(graph).edges);
    algorithms::Tape tape;
    const std::unique_ptr<algorithms::Search> search = algorithms::NewSearch(core, 1);
    for (const VertexId v : core.csr.vertices()) {
      search->Run({v, 1}, tape, {});
      ASSERT_LE(tape.reached.size(), 6) << seed;
    }
  }
}

// Each vertex becomes one to three, which are all joined or all apart.
graph::EdgeList WithTwins(const graph::EdgeList& graph, std::mt19937& random) {
  std::vector<VertexId> first(graph.vertex_count + 1);
  graph::EdgeList twins;
  for (VertexId v = 0; v < graph.vertex_count; ++v) {
    first[v + 1] = twins.vertex_count += static_cast<VertexId>(1 + random() % 3);
    if (random() % 2 == 0) continue;
    for (VertexId a = first[v]; a < first[v + 1]; ++a) {
      for (VertexId b = first[v]; b < a; ++b) twins.edges.push_back({a, b});
    }
  }
  for (const auto [u, v] : graph.edges) {
    for (VertexId a = first[u]; a < first[u + 1]; ++a) {
      for (VertexId b = first[v]; b < first[v + 1]; ++b) twins.edges.push_back({a, b});
    }
  }
  return twins;
}

TEST(Twins, AreSearchedFromOnceAndChangeNoScore) {
  std::mt19937 random(1);
  EXPECT_EQ(Prepare(WithTwins(Grid(5), random)).prepared.core.source_count, 25);
  for (std::uint32_t seed = 0; seed < 150; ++seed) {
    graph::EdgeList graph = WithTwins(
        seed % 3 == 0 ? RandomGraph(random, false, Lengths::kNone) : GluedRings(random), random);
    // A leaf, or a ring, makes a twin unlike the others.
    for (const bool is_ring : {false, false, true}) {
      const auto v = static_cast<VertexId>(random() % graph.vertex_count);
      graph.edges.insert(graph.edges.end(), is_ring ? 2 : 1, {v, graph.vertex_count++});
    }
    ExpectRight(graph, seed);
  }
}

TEST(DirectedTrees, OfOneWayAndTwoWayEdgesAreFoldedAndChangeNoScore) {
  for (std::uint32_t seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    graph::EdgeList graph{3, true, {{0, 1}, {1, 2}, {2, 0}}};
    for (VertexId& v = graph.vertex_count; v < 40; ++v) {
      const auto parent = static_cast<VertexId>(random() % v);
      const auto ways = random() % 4;
      if (ways != 0) graph.edges.push_back({parent, v});
      if (ways != 1) graph.edges.push_back({v, parent});
    }
    if (seed % 2 == 0) AddWeights(graph, random, 3);
    ASSERT_EQ(Prepare(graph).edges.vertex_count, 3) << seed;
    ExpectRight(graph, seed);
  }
}

// Few sources lie so far apart that a sweep gives up.
TEST(Meshes, AreSearchedWithRowsAndGetTheirScores) {
  for (std::uint32_t seed = 0; seed < 24; ++seed) {
    std::mt19937 random(seed);
    graph::EdgeList graph = Grid(26);
    graph.directed = seed % 2 == 0;
    for (const graph::Edge edge : Grid(graph.directed ? 26 : 0).edges)
      graph.edges.push_back({edge.target, edge.source});
    std::erase_if(graph.edges, [&](graph::Edge) { return random() % 8 == 0; });
    ASSERT_TRUE(algorithms::BuildForWidth(Prepare(graph).edges, 32).has_rows);
    if (seed % 3 == 0) AddWeights(graph, random, 50);
    ExpectRight(graph, seed);
  }
}

TEST(Rings, TooLongForShortDistancesGetTheirScores) {
  constexpr VertexId kLength = 40'001;
  graph::EdgeList ring{kLength};
  for (VertexId v = 0; v < kLength; ++v) ring.edges.push_back({v, (v + 1) % kLength});
  algorithms::Settings::VertexSet sources(40);
  std::iota(sources.begin(), sources.end(), 0);
  sources.push_back(kLength / 3);
  const Trial trial{ring,
                    "edge-betweenness",
                    Credit::kEdges,
                    {{{"sources", sources}, {"batch-width", std::int64_t{32}}}}};
  EXPECT_TRUE(AreNear(Scores(trial.algorithm, ring, trial.settings), Expected(trial)));
}

TEST(PathCounts, AroundTheLimitOfSixteenBitsAreRight) {
  for (const int paths : {65'534, 65'535, 65'536}) {
    graph::EdgeList graph{3, true, {{1, 2}, {2, 0}}};
    graph.edges.insert(graph.edges.end(), paths, {0, 1});
    EXPECT_TRUE(AreNear(Scores("edge-betweenness", graph), ReferenceEdgeScores(graph))) << paths;
  }
}

TEST(Halving, MakesCompactBatchesInEachOfManyMeshes) {
  constexpr VertexId kSide = 32;
  graph::EdgeList meshes;
  for (; meshes.vertex_count < 40 * kSide * kSide; meshes.vertex_count += kSide * kSide) {
    for (const auto [a, b] : Grid(kSide).edges)
      meshes.edges.push_back({meshes.vertex_count + a, meshes.vertex_count + b});
  }
  std::vector<VertexId> order =
      algorithms::OrderSources(meshes.edges, false,
                               graph::BuildCsr(meshes.vertex_count, meshes.edges, false),
                               std::vector(meshes.vertex_count, true), algorithms::kMaxLanes)
          .vertices;
  ASSERT_EQ(order.size(), meshes.vertex_count);
  std::size_t extents = 0;
  for (std::size_t first = 0; first < order.size(); first += algorithms::kMaxLanes) {
    const auto batch = std::span(order).subspan(first, algorithms::kMaxLanes);
    const auto [top, bottom] = std::ranges::minmax(batch);
    const auto [left, right] = std::ranges::minmax(batch, {}, [](VertexId v) { return v % kSide; });
    extents += std::max(bottom / kSide - top / kSide, right % kSide - left % kSide);
  }
  // A square would span 5 hops, and a run of a breadth-first order about 24.
  EXPECT_LT(extents, 10 * order.size() / algorithms::kMaxLanes);
  std::ranges::sort(order);
  EXPECT_EQ(std::ranges::adjacent_find(order), order.end());
}

}  // namespace
}  // namespace edgewise::test
