// The CUDA kernels against the reference, and against the CPU.
#include <gmock/gmock.h>

#include <algorithm>

#include "algorithms/registry.h"
#include "algorithms/run_alone.h"
#include "tests/gpu/rig.h"
#include "tests/support/cases.h"
#include "tests/support/errors.h"
#include "tests/support/scores.h"
#include "tests/support/trials.h"

namespace edgewise::test {
namespace {

using algorithms::betweenness::Credit;
using testing::ElementsAre;

constexpr double kBetweenKinds = 1e-12;

class Kernels : public OnDevice {
 protected:
  std::vector<double> ScoresOf(const Trial& trial) {
    return Scores(trial.algorithm, trial.graph, trial.settings, *device);
  }
  std::vector<double> EdgeScores(const graph::EdgeList& graph,
                                 const algorithms::Settings& settings = {}) {
    return Scores("edge-betweenness", graph, settings, *device);
  }
};

class RandomGraphs : public Kernels, public testing::WithParamInterface<TrialKind> {
 protected:
  // Each kind has seeds of its own, so that few trials still cover many graphs.
  static std::uint32_t FirstSeed() {
    const auto [directed, lengths, credit] = GetParam();
    return 1000 * ((directed ? 21 : 0) + 3 * static_cast<int>(lengths) + static_cast<int>(credit));
  }
};

TEST_P(RandomGraphs, AgreeWithTheReferenceAndTheCpu) {
  for (std::uint32_t seed = FirstSeed(); seed < FirstSeed() + TheRig().random_trials; ++seed) {
    SCOPED_TRACE(seed);
    const Trial trial = RandomTrial(seed, GetParam());
    const std::vector<double> scores = ScoresOf(trial);
    ASSERT_TRUE(AreNear(scores, Expected(trial)));
    ASSERT_TRUE(
        AreNear(scores, Scores(trial.algorithm, trial.graph, trial.settings), kBetweenKinds));
  }
}

// Three hubs of several pieces, in and out, with few sources. Run together, its batches have a
// small team each; a task at a time, they have the whole device.
TEST_P(RandomGraphs, WithHubsGiveTheSameBitsInTeamsOfAnySize) {
  const auto [directed, lengths, credit] = GetParam();
  std::mt19937 random(FirstSeed());
  Trial trial = RandomTrial(FirstSeed(), GetParam());
  trial.graph = RandomHubs(random, directed, lengths);
  trial.settings = {{{"sources", algorithms::Settings::VertexSet{0, 1, 5, 6, 7, 20, 21}},
                     {"batch-width", std::int64_t{3}},
                     {"endpoints", credit == Credit::kAllVertices}}};
  const std::vector<double> together = ScoresOf(trial);
  ASSERT_TRUE(AreNear(together, Expected(trial)));

  const auto query = algorithms::AskAlone(algorithms::FindAlgorithm(trial.algorithm), trial.graph,
                                          trial.settings, *device);
  algorithms::FixedSums sums(query->sum_count());
  for (const std::uint32_t task : {2, 0, 1}) query->NewRunner()->RunAndFlush({{{task, 3}}}, sums);
  EXPECT_EQ(NumbersOf(query->Finish(sums).front()), together);
}

INSTANTIATE_TEST_SUITE_P(Kernels, RandomGraphs, AllTrialKinds(), NameOfKind);

class Case : public Kernels, public testing::WithParamInterface<std::string> {};

TEST_P(Case, GivesItsExpectedResult) {
  const CaseFolder test = CaseFolder::Named(GetParam());
  const auto has = [&](const char* flag) { return std::ranges::count(test.flags, flag) > 0; };
  const Graph graph =
      ReadGraph({test.input}, {.directed = has("--directed"),
                               .weighted = has("--weighted"),
                               .multigraph = has("--multigraph"),
                               .ids = has("exact") ? IdRule::kExact : IdRule::kUnset})
          .graph;
  EXPECT_TRUE(AreNear(EdgeScores(graph::GraphAccess::Unwrap(graph).topology,
                                 {{{"normalized", has("--normalized")}}}),
                      ScoresIn(ReadFile(test.folder / "expected.csv"))));
}

// The others are refused before any kernel runs.
Words CasesWithResults() {
  Words names = CaseNames();
  std::erase_if(names, [](const std::string& name) {
    return !exists(CaseFolder::Named(name).folder / "expected.csv");
  });
  return names;
}

INSTANTIATE_TEST_SUITE_P(Kernels, Case, testing::ValuesIn(CasesWithResults()), NameOfCase);

// 200^240 paths lead from an end, which outgrows a double; half as many links, from the middle, do
// not. Every vertex is a hub.
TEST_F(Kernels, CountPathsBeyondADouble) {
  const algorithms::Settings settings{
      {{"sources", algorithms::Settings::VertexSet{0, 120}}, {"batch-width", std::int64_t{1}}}};
  Trial trial{ChainOfBundles(240, 200, true), "edge-betweenness", Credit::kEdges, settings};
  EXPECT_TRUE(AreNear(ScoresOf(trial), Expected(trial)));
  trial = {ChainOfBundles(610, 8, true), "betweenness", Credit::kInnerVertices, settings};
  trial.graph.weights = graph::ExactWeights{std::vector<std::int64_t>(trial.graph.edges.size(), 2)};
  EXPECT_TRUE(AreNear(ScoresOf(trial), Expected(trial)));
}

TEST_F(Kernels, FollowTheToleranceForRoundedWeights) {
  const graph::EdgeList graph = Triangle({1, 1 + 1e-6, 2});
  EXPECT_THAT(EdgeScores(graph), ElementsAre(1, 1, 1));
  EXPECT_THAT(EdgeScores(graph, {{{"tie-tolerance", 1e-5}}}), ElementsAre(1.5, 1.5, 0.5));
  EXPECT_THAT(EdgeScores(Triangle({1e308, 0.5e308, 1.5e308})), ElementsAre(1.5, 1.5, 0.5));
}

TEST_F(Kernels, NameAWeightThatRoundingLoses) {
  EXPECT_THAT([&] { EdgeScores(Triangle({1, 1e-30, 5})); },
              testing::Throws<graph::EdgeError>(testing::Property(&graph::EdgeError::edge, 1)));
  EXPECT_THAT(
      EdgeScores(Triangle({1, 1e-30, 1}), {{{"sources", algorithms::Settings::VertexSet{0}}}}),
      ElementsAre(0.5, 0, 0.5));
}

TEST_F(Kernels, TakeGraphsWithNothingToSearch) {
  EXPECT_THAT(EdgeScores({}), ElementsAre());
  EXPECT_THAT(EdgeScores({.vertex_count = 3, .edges = {{0, 1}, {1, 1}, {1, 2}}}),
              ElementsAre(2, 0, 2));
}

// A checkpoint of one kind of device may be taken up by the other.
TEST_F(Kernels, GiveEachTaskTheShareThatItHasOnACpu) {
  std::mt19937 random(1);
  const graph::EdgeList small = RandomTown(random, 9, false, Lengths::kSmall);
  const graph::EdgeList dissected = RandomTown(random, 100, false, Lengths::kVaried);
  for (const auto& [name, graph] :
       {std::pair("edge-betweenness", small), std::pair("edge-betweenness", dissected),
        std::pair("closeness", dissected)}) {
    const auto query = algorithms::AskAlone(algorithms::FindAlgorithm(name), graph, {}, *device);
    algorithms::FixedSums sums(query->sum_count());
    query->NewRunner()->RunAndFlush({{{0, 2}}}, sums);
    QueryOf(name, graph)->NewRunner()->Run({{{1, 2}}}, sums, {});
    EXPECT_TRUE(AreRelativelyNear(NumbersOf(query->Finish(sums).front()), Scores(name, graph)))
        << name;
  }
}

TEST_F(Kernels, StopWhenAsked) {
  const auto query =
      algorithms::AskAlone(algorithms::FindAlgorithm("betweenness"), Grid(4), {}, *device);
  algorithms::FixedSums sums(query->sum_count());
  const std::stop_source stop;
  stop.request_stop();
  EXPECT_TRUE(FailsWith(ErrorCode::kCancelled, "stopped", [&] {
    query->NewRunner()->Run({{algorithms::TaskShare()}}, sums, stop.get_token());
  }));
}

}  // namespace
}  // namespace edgewise::test
