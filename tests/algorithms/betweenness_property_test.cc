// The tuned kernel against the reference, on seeded random graphs of every kind.
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <tuple>

#include "algorithms/betweenness/reference.h"
#include "algorithms/betweenness/request.h"
#include "algorithms/registry.h"
#include "tests/support/graphs.h"
#include "tests/support/scores.h"

namespace edgewise::test {
namespace {

using betweenness::Credit;

struct Trial {
  EdgeList graph;
  std::string algorithm;
  Settings settings;
};

Trial RandomTrial(std::uint32_t seed, bool directed, Lengths lengths, Credit credit) {
  std::mt19937 random(seed);
  Trial trial{RandomGraph(random, directed, lengths),
              credit == Credit::kEdges ? "edge-betweenness" : "betweenness"};
  const auto set = [&](const char* name, const auto& value) {
    trial.settings.entries.push_back({name, value});
  };
  const VertexId n = trial.graph.vertex_count;
  if (credit == Credit::kAllVertices) set("endpoints", true);
  if (random() % 4 != 0)
    set("batch-width", std::array<std::int64_t, 6>{1, 5, 8, 19, 32, 32}[random() % 6]);

  const auto choice = random() % 3;
  if (choice == 0) {
    Settings::VertexSet sources;
    for (VertexId v = 0; v < n; ++v) {
      if (v == seed % n || random() % 3 == 0) sources.push_back(v);
    }
    set("sources", sources);
    return trial;
  }
  if (choice == 1) {
    set("samples", static_cast<std::int64_t>(1 + random() % (n + 2)));
    set("seed", std::int64_t{seed});
  }
  if (random() % 2 == 0) set("normalized", true);
  return trial;
}

// The reference's sums, scaled by the formulas as the manual gives them.
std::vector<double> Expected(const Trial& trial, Credit credit) {
  const std::vector<VertexId> sources =
      betweenness::Request({}, trial.graph.vertex_count, trial.settings).ChooseSources();
  std::vector<double> scores = betweenness::ReferenceSums(trial.graph, sources, credit, 1e-10);
  const double n = trial.graph.vertex_count;
  const auto k = static_cast<double>(sources.size());
  const double c = trial.graph.directed ? 1 : 2;
  const auto over = [](double a, double b) { return b == 0 ? 0 : a / b; };
  const bool normalized = trial.settings.Get<bool>("normalized");
  for (std::size_t row = 0; row < scores.size(); ++row) {
    double& r = scores[row];
    const double j = std::ranges::count(sources, row) > 0 ? k - 1 : k;
    if (trial.settings.Find<Settings::VertexSet>("sources") != nullptr) {
      r /= c;
    } else if (credit == Credit::kInnerVertices) {
      r = normalized ? over(r, j * (n - 2)) : over(r * (n - 1), j * c);
    } else {
      r = normalized ? over(r, k * (n - 1)) : over(r * n, k * c);
    }
  }
  return scores;
}

class RandomGraphs : public testing::TestWithParam<std::tuple<bool, Lengths, Credit>> {
 protected:
  static Trial TrialOf(std::uint32_t seed) {
    return std::apply([seed](auto... kind) { return RandomTrial(seed, kind...); }, GetParam());
  }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

TEST_P(RandomGraphs, AgreeWithTheReferenceAndGiveTheSameBitsOnEverySimdTarget) {
  const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  for (std::uint32_t seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    const Trial trial = TrialOf(seed);
    hwy::SetSupportedTargetsForTest(0);
    const std::vector<double> best = Scores(trial.algorithm, trial.graph, trial.settings);
    ASSERT_TRUE(AreNear(best, Expected(trial, std::get<Credit>(GetParam()))));
    for (const std::int64_t target : targets) {
      hwy::SetSupportedTargetsForTest(target);
      ASSERT_EQ(Scores(trial.algorithm, trial.graph, trial.settings), best)
          << hwy::TargetName(target);
    }
  }
}

TEST_P(RandomGraphs, GiveTheSameBitsWhoeverRunsWhichTaskWhen) {
  for (std::uint32_t seed = 0; seed < 20; ++seed) {
    const Trial trial = TrialOf(seed);
    const BatchedPlan& plan = FindAlgorithm(trial.algorithm).plan;
    const std::unique_ptr<Replica> replica = plan.open(plan.prepare(trial.graph, trial.settings));
    const std::array runners = {replica->NewRunner(), replica->NewRunner(), replica->NewRunner()};
    FixedSums sums(replica->sum_count());
    std::mt19937 random(seed);
    const std::uint32_t count = plan.count_tasks(trial.graph.vertex_count, trial.settings);
    for (std::uint32_t task = count; task-- > 0;)
      runners[random() % runners.size()]->Run({task, count}, sums, {});
    ASSERT_EQ(replica->Finish(sums), Scores(trial.algorithm, trial.graph, trial.settings)) << seed;
  }
}

std::string NameOf(const testing::TestParamInfo<RandomGraphs::ParamType>& info) {
  const auto [directed, lengths, credit] = info.param;
  return std::string(directed ? "Directed" : "Undirected") +
         std::array{"Hops", "Small", "Huge", "Rounded"}[static_cast<int>(lengths)] +
         std::array{"Edges", "Vertices", "Endpoints"}[static_cast<int>(credit)];
}

INSTANTIATE_TEST_SUITE_P(Betweenness, RandomGraphs,
                         testing::Combine(testing::Bool(),
                                          testing::Values(Lengths::kNone, Lengths::kSmall,
                                                          Lengths::kHuge, Lengths::kRounded),
                                          testing::Values(Credit::kEdges, Credit::kInnerVertices,
                                                          Credit::kAllVertices)),
                         NameOf);

}  // namespace
}  // namespace edgewise::test
