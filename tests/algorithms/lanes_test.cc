// The short cuts of the searches, each against the plain way.
#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <random>
#include <tuple>

#include "algorithms/lanes/nearest_first.h"
#include "algorithms/lanes/rough_order.h"
#include "algorithms/lanes/search.h"
#include "tests/support/graphs.h"

namespace edgewise::test {
namespace {

using Lengths32 = std::vector<std::int32_t>;

algorithms::LaneGraph GridWith(const auto& length_of_next_edge) {
  const graph::EdgeList grid = Grid(30);
  Lengths32 lengths(grid.edges.size());
  std::ranges::generate(lengths, length_of_next_edge);
  return algorithms::BuildLaneGraph({.vertex_count = 900, .edges = grid.edges, .lengths = lengths});
}

TEST(RoughOrder, HasEachVertexOnceAndNearlyByDistance) {
  std::mt19937 random(1);
  const algorithms::LaneGraph graph =
      GridWith([&] { return static_cast<std::int32_t>(1 + random() % 1000); });
  algorithms::RoughOrder rough = algorithms::RoughOrder::For(graph).value();
  algorithms::NearestFirst<std::int32_t> exact(graph.csr, std::get<Lengths32>(graph.lengths));
  for (const algorithms::Batch batch : {algorithms::Batch{0, 32}, algorithms::Batch{450, 2}}) {
    const std::span<const VertexId> order = rough.Run(batch, {});
    exact.Run(batch, {});
    EXPECT_TRUE(std::ranges::is_permutation(order, exact.order()));
    EXPECT_TRUE(std::ranges::equal(order.first(batch.size), exact.order().first(batch.size)));
    std::int32_t farthest = 0;
    for (const VertexId v : order) {
      farthest = std::max(farthest, exact.distance(v));
      ASSERT_LT(farthest - exact.distance(v), 500) << "which is the mean length";
    }
  }
}

TEST(RoughOrder, IsNotForLengthsThatDifferWidely) {
  int edge = 0;
  EXPECT_FALSE(algorithms::RoughOrder::For(GridWith([&] { return ++edge == 1 ? 400 : 1; })));
  EXPECT_FALSE(algorithms::RoughOrder::For(GridWith([&] { return ++edge % 3 == 0 ? 1000 : 1; })));
  EXPECT_FALSE(algorithms::RoughOrder::For(GridWith([] { return 0; })));
}

auto StepsOf(const algorithms::LaneGraph& graph, algorithms::Batch batch) {
  const std::unique_ptr<algorithms::Search> search = algorithms::NewSearch(graph, 32);
  algorithms::Tape tape;
  search->Run(batch, tape, {});
  std::vector<std::tuple<VertexId, VertexId, EdgeId, algorithms::LaneMask>> steps;
  for (const auto [tail, count] : tape.visits()) {
    for (std::size_t i = steps.size(), end = i + count; i < end; ++i)
      steps.emplace_back(tape.reached[tail], tape.reached[tape.head[i]], tape.edge[i],
                         tape.lanes[i]);
  }
  return steps;
}

TEST(LevelSearch, FindsTheSameStepsWhenItLooksBack) {
  constexpr VertexId kCount = 300;
  std::mt19937 random(2);
  const auto any = [&] { return static_cast<VertexId>(random() % kCount); };
  algorithms::LaneEdges dense{.vertex_count = kCount + 2, .edges = {{kCount, kCount + 1}}};
  for (int i = 0; i < 1200; ++i) dense.edges.push_back({any(), any()});
  const algorithms::LaneGraph graph = algorithms::BuildLaneGraph(dense);
  algorithms::LaneGraph forward_only = graph;
  forward_only.directed = true;
  // The last has sources in both components.
  for (const algorithms::Batch batch :
       {algorithms::Batch{0, 32}, algorithms::Batch{7, 1}, algorithms::Batch{kCount - 6, 8}}) {
    auto steps = StepsOf(graph, batch);
    auto expected = StepsOf(forward_only, batch);
    EXPECT_NE(steps, expected) << "it never looked back";
    std::ranges::sort(steps);
    std::ranges::sort(expected);
    EXPECT_EQ(steps, expected);
  }
}

// Past 2^14 vertices its rows are wider.
TEST(SinkSearch, FindsTheLanesOfTheLevelsInOneStepForEachArc) {
  for (const VertexId count : {300, 20'000}) {
    std::mt19937 random(3);
    algorithms::LaneEdges crawl{.vertex_count = count, .directed = true};
    for (VertexId i = 0; i < 3 * count; ++i)
      crawl.edges.push_back({i % (count / 2), static_cast<VertexId>(random() % count)});
    const algorithms::LaneGraph whole = algorithms::BuildLaneGraph(crawl);
    algorithms::LaneGraph apart = whole;
    algorithms::SetSinksApart(apart);
    const auto by_edge = [](const auto& steps) {
      std::map<std::tuple<VertexId, VertexId, EdgeId>, algorithms::LaneMask> all;
      for (const auto& [tail, head, edge, lanes] : steps) all[{tail, head, edge}] |= lanes;
      return all;
    };
    const auto steps = StepsOf(apart, {32, 32});
    EXPECT_EQ(by_edge(steps), by_edge(StepsOf(whole, {32, 32})));
    EXPECT_LT(steps.size(), StepsOf(whole, {32, 32}).size() * 4 / 5);
  }
}

}  // namespace
}  // namespace edgewise::test
