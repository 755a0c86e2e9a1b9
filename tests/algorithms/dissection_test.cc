// The dissection against the reference, with cells so small that every level has work to do.
#include "algorithms/dissection/dissection.h"

#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <algorithm>
#include <atomic>
#include <numeric>
#include <random>

#include "algorithms/betweenness/cells.h"
#include "algorithms/closeness/cells.h"
#include "algorithms/dissection/separator.h"
#include "common/in_parallel.h"
#include "tests/support/errors.h"
#include "tests/support/plain.h"
#include "tests/support/scores.h"
#include "tests/support/trials.h"

namespace edgewise::test {
namespace {

namespace betweenness = algorithms::betweenness;
namespace dissection = algorithms::dissection;
using algorithms::RowKind;
using betweenness::Credit;

dissection::Shape SmallShape(std::uint32_t seed) {
  return {2 + seed % 2, 3 - seed % 2, 2 + seed % 3,
          std::array<VertexId, 4>{2, 3, 7, 40}[seed / 6 % 4]};
}

betweenness::Preparation PreparationOf(const Trial& trial) {
  const RowKind rows = trial.credit == Credit::kEdges ? RowKind::kEdges : RowKind::kVertices;
  return Prepare(betweenness::Prune(trial.graph), {rows, trial.graph.vertex_count, trial.settings});
}

std::vector<double> RunInOneTask(const algorithms::Query& query) {
  algorithms::FixedSums sums(query.sum_count());
  query.NewRunner()->Run({{algorithms::TaskShare()}}, sums, {});
  return NumbersOf(query.Finish(sums).front());
}

std::vector<double> ScoresByCells(const Trial& trial, dissection::Shape shape) {
  return RunInOneTask(*QueryByCells(PreparationOf(trial), shape));
}

Trial ExactEdges(graph::EdgeList graph) {
  return {std::move(graph), "edge-betweenness", Credit::kEdges};
}

bool IsChosenFor(const Trial& trial) {
  betweenness::Preparation preparation = PreparationOf(trial);
  return QueryByCellsIfItPays(preparation, {}) != nullptr;
}

TEST(Separator, PartsTheOpenVerticesIntoSidesOfAThirdOrMore) {
  for (std::uint32_t seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    const graph::EdgeList graph = seed % 2 == 0 ? RandomGraph(random, false, Lengths::kNone)
                                                : RandomTown(random, 12, false, Lengths::kNone);
    const VertexId n = graph.vertex_count;
    if (n < 3) continue;
    std::vector<std::uint8_t> open(n);
    std::ranges::generate(open, [&] { return random() % 8 != 0; });
    const auto [side, separator] =
        dissection::Bisect(graph::BuildCsr(n, graph.edges, false), open, n, {}).value();
    for (const VertexId v : separator) ASSERT_EQ(std::exchange(open[v], 0), 1) << seed;
    for (const auto [a, b] : graph.edges)
      ASSERT_TRUE(side[a] == side[b] || open[a] == 0 || open[b] == 0) << seed;
    for (const int one : {0, 1}) ASSERT_GE(3 * std::ranges::count(side, one), n) << seed;
  }
}

TEST(Separator, IsTheBridgesOfTwoBanksOrNothingIfThoseAreTooMany) {
  constexpr VertexId kSide = 30;
  graph::EdgeList city = Grid(kSide);
  std::erase_if(city.edges, [](graph::Edge edge) {
    return edge.source / kSide == 14 && edge.target / kSide == 15 && edge.source % 10 != 5;
  });
  // Long roads to the north and the south, so that the line runs across the river.
  for (VertexId end : {kSide / 2, kSide * kSide - kSide / 2}) {
    for (int i = 0; i < 40; ++i, end = city.vertex_count++)
      city.edges.push_back({end, city.vertex_count});
  }
  const graph::Csr csr = graph::BuildCsr(city.vertex_count, city.edges, false);
  const std::vector<std::uint8_t> open(city.vertex_count, 1);
  EXPECT_EQ(dissection::Bisect(csr, open, 3, {}).value().separator.size(), 3);
  EXPECT_FALSE(dissection::Bisect(csr, open, 2, {}));
}

class ByCells : public testing::TestWithParam<TrialKind> {
 protected:
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  // Any graph, and then two towns.
  static Trial TrialOf(std::uint32_t seed) {
    const auto [directed, lengths, credit] = GetParam();
    if (seed % 3 == 0) return RandomTrial(seed, GetParam());
    std::mt19937 random(seed);
    return RandomTrialOn(RandomTown(random, 3 + seed % 13, directed, lengths), credit, random);
  }
};

TEST_P(ByCells, AgreeWithTheReferenceAndGiveTheSameBitsOnEverySimdTarget) {
  const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  for (std::uint32_t seed = 0; seed < 48; ++seed) {
    SCOPED_TRACE(seed);
    const Trial trial = TrialOf(seed);
    hwy::SetSupportedTargetsForTest(0);
    const std::vector<double> best = ScoresByCells(trial, SmallShape(seed));
    ASSERT_TRUE(AreNear(best, Expected(trial)));
    hwy::SetSupportedTargetsForTest(targets[seed % targets.size()]);
    ASSERT_EQ(ScoresByCells(trial, SmallShape(seed)), best);
  }
}

TEST_P(ByCells, GiveTheSameBitsWhicheverThreadMakesWhichStage) {
  constexpr std::uint32_t kTasks = 7;
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    const Trial trial = TrialOf(seed);
    const auto query = QueryByCells(PreparationOf(trial), SmallShape(seed));
    std::vector sums(3, algorithms::FixedSums(query->sum_count()));
    std::atomic<std::uint32_t> taken = 0;
    InParallel(sums.size(), [&](std::size_t thread) {
      const auto runner = query->NewRunner();
      for (std::uint32_t i = ++taken; i <= kTasks; i = ++taken)
        runner->Run({{{kTasks - i, kTasks}}}, sums[thread], {});
    });
    ASSERT_EQ(NumbersOf(query->Finish((sums[0] += sums[1]) += sums[2]).front()),
              ScoresByCells(trial, SmallShape(seed)))
        << seed;
  }
}

INSTANTIATE_TEST_SUITE_P(
    Betweenness, ByCells,
    testing::Combine(testing::Bool(),
                     testing::Values(Lengths::kNone, Lengths::kSmall, Lengths::kHuge,
                                     Lengths::kRounded, Lengths::kVaried),
                     testing::Values(Credit::kEdges, Credit::kInnerVertices, Credit::kAllVertices)),
    NameOfKind);

TEST(Dissection, CountsPathsBeyondADouble) {
  Trial trial = ExactEdges(ChainOfBundles(650, 8, true));
  EXPECT_TRUE(AreNear(ScoresByCells(trial, {2, 2, 2, 40}), Expected(trial)));
  trial.credit = Credit::kInnerVertices;
  EXPECT_TRUE(AreNear(ScoresByCells(trial, {2, 2, 2, 40}), Expected(trial)));
}

// Lengths that differ in the tenth digit tie for a source far off, and not for an exit close by.
// Some are so short that they are within the tolerance altogether. The lanes are the measure, since
// they too start from where a path leaves a tree or enters a block.
TEST(Dissection, TiesRoundedLengthsAsEachSourceSeesThem) {
  for (std::uint32_t seed = 0; seed < 24; ++seed) {
    std::mt19937 random(seed);
    Trial trial = ExactEdges(RandomTown(random, 14, seed % 2 == 0, Lengths::kNone));
    const auto noise = [&] { return static_cast<double>(random()) / std::mt19937::max(); };
    std::vector<double> lengths(trial.graph.edges.size());
    for (double& length : lengths) length = (random() % 12 == 0 ? 1e-10 : 1) + 1e-9 * noise();
    trial.graph.weights = graph::RoundedWeights{lengths};
    ASSERT_TRUE(
        AreNear(ScoresByCells(trial, SmallShape(seed)), Scores(trial.algorithm, trial.graph)))
        << seed;
  }
}

TEST(Dissection, ServesTheNextJobAfterOneWasStoppedAtItsTop) {
  std::mt19937 random(1);
  const Trial trial = ExactEdges(RandomTown(random, 15, true, Lengths::kVaried));
  const auto query = QueryByCells(PreparationOf(trial), SmallShape(0));
  algorithms::FixedSums sums(query->sum_count());
  const std::stop_source stop;
  stop.request_stop();
  EXPECT_TRUE(FailsWith(ErrorCode::kCancelled, "stopped", [&] {
    query->NewRunner()->Run({{algorithms::TaskShare()}}, sums, stop.get_token());
  }));
  EXPECT_TRUE(AreNear(RunInOneTask(*query), Expected(trial)));
}

TEST(Dissection, SearchesEachVertexOnceOnASmallPartOfATown) {
  struct Counter : dissection::Visitor {
    void Search(const dissection::Stage& leaf, std::span<const algorithms::Batch> batches,
                const std::stop_token& /*stop*/) override {
      for (const algorithms::Batch batch : batches) {
        for (VertexId i = 0; i < batch.size; ++i) sources.push_back(leaf.vertex[batch.first + i]);
        visits += std::size_t{batch.size} * leaf.size();
      }
    }
    std::vector<VertexId> sources;
    std::size_t visits = 0;
  } counter;
  std::mt19937 random(1);
  const graph::EdgeList town = RandomTown(random, 100, false, Lengths::kVaried);
  algorithms::LaneEdges edges{.vertex_count = town.vertex_count, .edges = town.edges};
  edges.lengths = LengthsOf(edges, town.weights);
  std::vector<VertexId> all(town.vertex_count, 1);
  dissection::Dissection(BuildLaneGraph(edges), all, {}, {}).Run({}, counter, {});
  std::iota(all.begin(), all.end(), 0);
  std::ranges::sort(counter.sources);
  EXPECT_EQ(counter.sources, all);
  EXPECT_LT(counter.visits, all.size() * all.size() / 5);
}

TEST(Dissection, IsChosenForALargeTownAndForNothingThatWouldNotShrink) {
  std::mt19937 random(1);
  Trial town = ExactEdges(RandomTown(random, 100, true, Lengths::kVaried));
  EXPECT_TRUE(IsChosenFor(town));
  for (const auto& [name, value] : {std::pair("samples", 3000), std::pair("batch-width", 8)}) {
    town.settings = {{{name, std::int64_t{value}}}};
    EXPECT_FALSE(IsChosenFor(town)) << name;
  }
  EXPECT_FALSE(IsChosenFor(ExactEdges(RandomTown(random, 40, true, Lengths::kVaried))));
  EXPECT_FALSE(IsChosenFor(ExactEdges(Grid(100))));
  town.settings = {};
  for (graph::Edge& edge : town.graph.edges)
    edge.target = static_cast<VertexId>(random() % town.graph.vertex_count);
  EXPECT_FALSE(IsChosenFor(town));
}

TEST(Dissection, IsNotChosenWhereTheOrderOfAddingLengthsCouldMatter) {
  std::mt19937 random(1);
  Trial town = ExactEdges(RandomTown(random, 100, true, Lengths::kVaried));
  std::vector<double> lengths(town.graph.edges.size());
  for (double& length : lengths) length = static_cast<double>(1 + random() % 100'000) / 7;
  town.graph.weights = graph::RoundedWeights{lengths};
  EXPECT_TRUE(IsChosenFor(town));
  town.settings = {{{"tie-tolerance", 0.0}}};
  EXPECT_FALSE(IsChosenFor(town));
  town.settings = {};
  for (std::size_t i = 0; i < lengths.size(); i += 100) lengths[i] = 1e-30;
  town.graph.weights = graph::RoundedWeights{lengths};
  EXPECT_FALSE(IsChosenFor(town));
}

// Some of these trials have lengths of 0.
TEST(Dissection, GivesClosenessByItsDefinition) {
  namespace closeness = algorithms::closeness;
  for (std::uint32_t seed = 0; seed < 320; ++seed) {
    const auto [graph, settings, expected] = NewPlainTrial("closeness", seed);
    const auto [prepared, edges] = closeness::Prepare(graph, settings);
    const dissection::Dissection cells(BuildLaneGraph(edges), std::vector(graph.vertex_count, 1U),
                                       SmallShape(seed), {});
    algorithms::FixedSums sums(prepared.sum_count());
    NewCellRunner(prepared, cells)->Run({{{1, 2}, {0, 2}}}, sums, {});
    ASSERT_TRUE(AreRelativelyNear(NumbersOf(prepared.Finish({}, sums).front()), expected)) << seed;
  }
}

TEST(Dissection, GivesTheScoresOfTheLanesWhereItIsChosen) {
  std::mt19937 random(1);
  const graph::EdgeList town = RandomTown(random, 100, true, Lengths::kVaried);
  for (const char* algorithm : {"edge-betweenness", "betweenness", "closeness"}) {
    EXPECT_TRUE(AreRelativelyNear(Scores(algorithm, town),
                                  Scores(algorithm, town, {{{"batch-width", std::int64_t{31}}}})))
        << algorithm;
  }
}

}  // namespace
}  // namespace edgewise::test
