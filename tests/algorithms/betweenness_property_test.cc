// The tuned kernel against the reference, on seeded random graphs of every kind.
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "tests/support/scores.h"
#include "tests/support/trials.h"

namespace edgewise::test {
namespace {

class RandomGraphs : public testing::TestWithParam<TrialKind> {
 protected:
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

TEST_P(RandomGraphs, AgreeWithTheReferenceAndGiveTheSameBitsOnEverySimdTarget) {
  const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  for (std::uint32_t seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    const Trial trial = RandomTrial(seed, GetParam());
    hwy::SetSupportedTargetsForTest(0);
    const std::vector<double> best = Scores(trial.algorithm, trial.graph, trial.settings);
    ASSERT_TRUE(AreNear(best, Expected(trial)));
    for (const std::int64_t target : targets) {
      hwy::SetSupportedTargetsForTest(target);
      ASSERT_EQ(Scores(trial.algorithm, trial.graph, trial.settings), best)
          << hwy::TargetName(target);
    }
  }
}

TEST_P(RandomGraphs, GiveTheSameBitsWhoeverRunsWhichTaskWhen) {
  for (std::uint32_t seed = 0; seed < 20; ++seed) {
    const Trial trial = RandomTrial(seed, GetParam());
    const std::unique_ptr<algorithms::Query> query =
        QueryOf(trial.algorithm, trial.graph, trial.settings);
    const std::array runners = {query->NewRunner(), query->NewRunner(), query->NewRunner()};
    algorithms::FixedSums sums(query->sum_count());
    std::mt19937 random(seed);
    const std::uint32_t count = TaskCountOf(trial.algorithm, trial.graph, trial.settings);
    for (std::uint32_t task = count; task-- > 0;)
      runners[random() % runners.size()]->Run({{{task, count}}}, sums, {});
    ASSERT_EQ(NumbersOf(query->Finish(sums).front()),
              Scores(trial.algorithm, trial.graph, trial.settings))
        << seed;
  }
}

INSTANTIATE_TEST_SUITE_P(Betweenness, RandomGraphs, AllTrialKinds(), NameOfKind);

}  // namespace
}  // namespace edgewise::test
