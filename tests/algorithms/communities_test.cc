// Leiden, label propagation and Girvan-Newman, against what each promises.
#include <gmock/gmock.h>

#include <map>

#include "graph/selection.h"
#include "tests/support/definitions.h"
#include "tests/support/errors.h"
#include "tests/support/plain.h"
#include "tests/support/ranks.h"
#include "tests/support/scores.h"

namespace edgewise::test {
namespace {

using algorithms::Settings;
using defined::Values;

double ModularityIn(const Tables& tables) { return tables.back()[0].doubles()[0]; }

// Vertex v is in the group v % groups, and one edge in five leaves its group.
graph::EdgeList Planted(VertexId groups, VertexId size, bool directed) {
  std::mt19937 random(groups);
  graph::EdgeList graph{.vertex_count = groups * size, .directed = directed};
  for (VertexId i = 0; i < 10 * graph.vertex_count; ++i) {
    const VertexId v = i / 10;
    const auto other = static_cast<VertexId>(random() % graph.vertex_count);
    graph.edges.push_back({v, i % 5 == 0 ? other : other - other % groups + v % groups});
  }
  return graph;
}

TEST(Leiden, GivesConnectedCommunitiesInOrderAndTheirModularityOnAnyRanks) {
  for (std::uint32_t seed = 0; seed < 96; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const graph::EdgeList graph = NewTrialGraph(random, seed);
    const double resolution = std::array{1.0, 0.3, 2.5}[seed % 3];
    const Settings settings = {{{"resolution", resolution}, {"seed", std::int64_t{seed}}}};
    const Tables tables = TablesOf("leiden", graph, settings);
    const Values community = CellsOf(tables[0]);

    defined::Network network(graph);
    const double modularity = defined::Modularity(network, community, resolution);
    ASSERT_NEAR(ModularityIn(tables), modularity, 1e-9);
    ASSERT_GE(modularity + 1e-9,
              defined::Modularity(network, defined::Components(network), resolution));
    std::erase_if(network.arcs,
                  [&](defined::Arc arc) { return community[arc.from] != community[arc.to]; });
    ASSERT_EQ(defined::Components(network), community);
    ASSERT_NO_FATAL_FAILURE(CheckOnAnyRanks("leiden", graph, settings, community));
  }
}

TEST(Leiden, FindsPlantedGroupsAndFollowsTheWeights) {
  for (const bool directed : {false, true}) {
    graph::EdgeList graph = Planted(12, 100, directed);
    Values groups(graph.vertex_count);
    for (VertexId v = 0; v < graph.vertex_count; ++v) groups[v] = v % 12;
    EXPECT_EQ(Cells("leiden", graph), groups);

    std::vector<double> weights;
    weights.reserve(graph.edges.size());
    for (const graph::Edge edge : graph.edges)
      weights.push_back(edge.source / 600 == edge.target / 600 ? 1e300 : 1e290);
    graph.weights = graph::RoundedWeights{weights};
    const Values halves = Cells("leiden", graph);
    EXPECT_NE(halves[0], halves[600]);
    EXPECT_EQ(Cells("leiden", graph, {{{"unweighted", true}}}), groups);
  }
}

TEST(Leiden, FindsMoreCommunitiesAtAHigherResolutionAndOthersByAnotherSeed) {
  const graph::EdgeList grid = Grid(30);
  const auto count = [&](double resolution) {
    return std::ranges::max(Cells("leiden", grid, {{{"resolution", resolution}}})) + 1;
  };
  EXPECT_EQ(count(0), 1);
  EXPECT_GT(count(4), 2 * count(1));
  EXPECT_NE(Cells("leiden", grid), Cells("leiden", grid, {{{"seed", std::int64_t{1}}}}));
}

void CheckIsSettled(const graph::EdgeList& graph, const Values& label) {
  std::vector<std::map<double, int>> votes(graph.vertex_count);
  for (const graph::Edge edge : graph.edges) {
    if (edge.is_loop()) continue;
    ++votes[edge.source][label[edge.target]];
    ++votes[edge.target][label[edge.source]];
  }
  for (VertexId v = 0; v < graph.vertex_count; ++v) {
    const int own = votes[v][label[v]];
    for (const auto& [other, count] : votes[v]) ASSERT_LE(count, own) << v;
  }
}

TEST(LabelPropagation, SettlesByDefaultOnAnyRanks) {
  for (std::uint32_t seed = 0; seed < 64; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const graph::EdgeList graph = NewTrialGraph(random, seed);
    const Settings settings = {{{"seed", std::int64_t{seed}}}};
    const Tables tables = TablesOf("label-propagation", graph, settings);
    const Values label = CellsOf(tables[0]);
    ASSERT_NO_FATAL_FAILURE(CheckIsSettled(graph, label));
    ASSERT_NEAR(ModularityIn(tables), defined::Modularity(defined::Network(graph, false), label),
                1e-12);
    ASSERT_NO_FATAL_FAILURE(CheckOnAnyRanks("label-propagation", graph, settings, label));
  }
}

TEST(LabelPropagation, SettlesOnABipartiteGraphWhereMovingAllAtOnceSwings) {
  const graph::EdgeList grid = Grid(60);
  const Tables tables = TablesOf("label-propagation", grid);
  CheckIsSettled(grid, CellsOf(tables[0]));
  EXPECT_GT(ModularityIn(tables), 0.6);
  EXPECT_LT(ModularityIn(TablesOf("label-propagation", grid, {{{"iterations", std::int64_t{10}}}})),
            0);
}

TEST(Sweeps, GoOnFromAnySnapshotToTheSameBitsOnOtherRanks) {
  for (const char* const algorithm : {"leiden", "label-propagation"}) {
    std::size_t resumed = 0;
    for (std::uint32_t seed = 0; seed < 16; ++seed) {
      std::mt19937 random(seed);
      const graph::EdgeList town = RandomTown(random, 16, seed % 2 == 0, Lengths::kSmall);
      ASSERT_NO_FATAL_FAILURE(CheckResuming(algorithm, town, {}, 1 + seed % 2, resumed)) << seed;
    }
    EXPECT_GT(resumed, 60);
  }
}

// Scores the whole graph after each removal. Its rows are those of the table `removals`.
std::pair<Values, std::vector<Values>> PlainDivision(const graph::EdgeList& graph) {
  const defined::Network whole(graph, false);
  graph::Selection left = graph::Selection::Whole(graph);
  std::erase_if(left.edges, [&](EdgeId edge) { return graph.edges[edge].is_loop(); });
  Values rows;
  std::vector<Values> levels = {defined::Components(whole)};
  while (!left.edges.empty()) {
    const Values scores = ReferenceEdgeScores(graph::Extract(graph, left));
    const double most = std::ranges::max(scores);
    const auto first =
        std::ranges::find_if(scores, [&](double score) { return score > most * (1 - 1e-12); }) -
        scores.begin();
    rows.insert(rows.end(), {static_cast<double>(left.edges[first]), most});
    left.edges.erase(left.edges.begin() + first);
    levels.push_back(defined::Components(defined::Network(graph::Extract(graph, left))));
    rows.push_back(std::ranges::max(levels.back()) + 1);
    rows.push_back(defined::Modularity(whole, levels.back()));
  }
  return {rows, levels};
}

TEST(GirvanNewman, RemovesWhatScoringTheWholeGraphEachTimeWould) {
  for (std::uint32_t seed = 0; seed < 120; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const graph::EdgeList graph = RandomGraph(random, false, static_cast<Lengths>(seed % 7));
    if (graph.vertex_count > 60) continue;
    const auto [rows, levels] = PlainDivision(graph);
    const Tables best = TablesOf("girvan-newman", graph);
    ASSERT_TRUE(AreNear(CellsOf(best[1]), rows));
    const auto modularity_of = [whole = defined::Network(graph, false)](const Values& level) {
      return std::round(1e12 * defined::Modularity(whole, level)) / 1e12;
    };
    ASSERT_EQ(CellsOf(best[0]), std::ranges::max(levels, {}, modularity_of));
    ASSERT_NEAR(ModularityIn(best), modularity_of(CellsOf(best[0])), 1e-11);

    const Values& wanted = levels[random() % levels.size()];
    const auto count = static_cast<std::int64_t>(std::ranges::max(wanted)) + 1;
    const Tables some = TablesOf("girvan-newman", graph, {{{"communities", count}}});
    ASSERT_EQ(CellsOf(some[0]), wanted);
    ASSERT_EQ(some[1][0].size(), std::ranges::find(levels, wanted) - levels.begin());
  }
}

TEST(GirvanNewman, TakesTwoOppositeArcsForOneEdge) {
  const graph::EdgeList grid = Grid(5);
  graph::EdgeList both_ways = grid;
  both_ways.directed = true;
  for (const graph::Edge edge : grid.edges) both_ways.edges.push_back({edge.target, edge.source});
  EXPECT_TRUE(AreNear(CellsOf(TablesOf("girvan-newman", both_ways)[1]),
                      CellsOf(TablesOf("girvan-newman", grid)[1])));
}

// The whole and its halves are each a stage, and the quarters are not.
TEST(GirvanNewman, ScoresLargeComponentsInStagesAndSmallOnesBetween) {
  const graph::EdgeList path = ChainOfBundles(24'000 - 1, 1, true);
  const Tables tables = TablesOf("girvan-newman", path, {{{"communities", std::int64_t{8}}}});
  EXPECT_THAT(tables[1][0].integers(),
              testing::ElementsAre(11'999, 5999, 17'999, 2999, 8999, 14'999, 20'999));
  EXPECT_EQ(tables[1][1].doubles()[0], 12'000.0 * 12'000);
}

TEST(GirvanNewman, RefusesACountThatItCannotComeTo) {
  const graph::EdgeList apart{4, false, {{0, 1}, {2, 3}}};
  const auto ask = [&](std::int64_t count) {
    TablesOf("girvan-newman", apart, {{{"communities", count}}});
  };
  EXPECT_TRUE(Rejects("in 2 components already", [&] { ask(1); }));
  EXPECT_TRUE(Rejects("only 4 vertices", [&] { ask(5); }));
}

}  // namespace
}  // namespace edgewise::test
