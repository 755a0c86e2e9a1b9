// What all algorithms share: sums, options, and the registry.
#include <gmock/gmock.h>

#include <cmath>
#include <map>

#include "algorithms/registry.h"
#include "tests/support/errors.h"
#include "tests/support/graphs.h"
#include "tests/support/scores.h"
#include "tests/support/trials.h"

namespace edgewise::test {
namespace {

using testing::ElementsAre;

void Check(const Options& options) {
  algorithms::CheckOptions("betweenness", algorithms::FindAlgorithm("betweenness").options,
                           options);
}

TEST(FixedSums, LoseNothingToTheOrderOfAddition) {
  algorithms::FixedSums sums(1);
  sums.Add(0, 0x1p53);
  for (int i = 0; i < 8; ++i) sums.Add(0, 0.25);
  EXPECT_EQ(sums[0], 0x1p53 + 2);
}

TEST(FixedSums, CarryAfterTheirLimbsWereAddedUp) {
  std::mt19937 random(1);
  algorithms::FixedSums whole(2);
  std::vector<std::uint64_t> limbs(2 * algorithms::fixed_point::kLimbs);
  for (int rank = 0; rank < 1000; ++rank) {
    algorithms::FixedSums part(2);
    for (const int i : {0, 1}) {
      const double value = std::ldexp(static_cast<double>(random()) / 3, i == 0 ? -60 : 20);
      part.Add(i, value);
      whole.Add(i, value);
    }
    part.AddTo(limbs);
  }
  algorithms::FixedSums carried(2);
  carried.AddLimbs(limbs);
  EXPECT_EQ(carried[0], whole[0]);
  EXPECT_EQ(carried[1], whole[1]);
}

TEST(Options, AreCheckedAgainstTheDeclaration) {
  const VertexList some{.ids = {"a"}};
  EXPECT_NO_THROW(Check({{"sources", some}, {"normalized", false}, {"tie-tolerance", 0}}));
  EXPECT_TRUE(Rejects("no option '--sample'", [] { Check({{"sample", 3}}); }));
  EXPECT_TRUE(Rejects("--samples takes a whole number", [] { Check({{"samples", 2.5}}); }));
  EXPECT_TRUE(Rejects("--samples must be at least 1, not 0", [] { Check({{"samples", 0}}); }));
  EXPECT_TRUE(Rejects("--tie-tolerance must be from 0 to 1",
                      [] { Check({{"tie-tolerance", std::nan("")}}); }));
  EXPECT_TRUE(Rejects("--seed does nothing without --samples", [] { Check({{"seed", 1}}); }));
  EXPECT_TRUE(
      Rejects("exclude each other", [&] { Check({{"sources", some}, {"normalized", true}}); }));
  EXPECT_TRUE(Rejects("--sources lists no vertex", [] { Check({{"sources", VertexList()}}); }));
}

TEST(Options, NameVerticesByIdAndCountEachOnce) {
  const graph::FrozenGraph graph = Frozen(Grid(2));
  const auto resolve = [&](const VertexList& list) {
    return *algorithms::ResolveOptions(algorithms::FindAlgorithm("betweenness").options,
                                       {{"sources", list}}, graph)
                .Find<algorithms::Settings::VertexSet>("sources");
  };
  EXPECT_THAT(resolve({.ids = {"v3", "v1", "v3"}}), ElementsAre(1, 3));
  EXPECT_TRUE(Rejects("s.txt: line 9: the graph has no vertex 'v01'",
                      [&] { resolve({{"v0", "v01"}, "s.txt", {2, 9}}); }));
}

// The CLI has one flag for each name.
TEST(Registry, GivesAnOptionOneTypeInAllAlgorithms) {
  std::map<std::string_view, OptionType> types;
  for (const algorithms::Algorithm& algorithm : algorithms::Algorithms()) {
    EXPECT_EQ(&algorithms::FindAlgorithm(algorithm.name), &algorithm);
    for (const algorithms::OptionSpec& spec : algorithm.options) {
      EXPECT_EQ(types.try_emplace(spec.name, spec.type).first->second, spec.type) << spec.name;
    }
  }
}

TEST(Options, ThatTakeATableCheckItsColumns) {
  const auto check = [](const std::vector<Column>& columns) {
    algorithms::CheckOptions("pagerank", algorithms::FindAlgorithm("pagerank").options,
                             {{"personalization", SideTable{columns}}});
  };
  const Column ids{"", Column::Text{"a", "b"}};
  const auto numbers = [](const Column::Numbers& values) { return Column{"", values}; };
  EXPECT_NO_THROW(check({ids, numbers({0, 2})}));
  EXPECT_TRUE(Rejects("has no rows", [&] { check({}); }));
  EXPECT_TRUE(Rejects("takes 2 columns, not 1", [&] { check({ids}); }));
  EXPECT_TRUE(Rejects("a number in each row", [&] { check({ids, ids}); }));
  EXPECT_TRUE(Rejects("a number in each row", [&] { check({ids, numbers({1})}); }));
  EXPECT_TRUE(Rejects("the weight in row 1 is -2", [&] { check({ids, numbers({1, -2})}); }));
}

TEST(Replicas, GiveEachQuestionTheBitsOfOneThatWasMadeForIt) {
  const std::shared_ptr<device::Device> cpu = device::OpenCpu();
  for (std::uint32_t seed = 0; seed < 40; ++seed) {
    std::mt19937 random(seed);
    const graph::EdgeList graph =
        RandomGraph(random, seed % 2 == 0, seed % 4 < 2 ? Lengths::kNone : Lengths::kSmall);
    const auto& maker =
        std::get<algorithms::BatchedPlan>(algorithms::FindAlgorithm("betweenness").plan);
    const std::shared_ptr<const algorithms::Replica> replica =
        maker.open(maker.prepare(graph, {}, *cpu, {}), *cpu);
    for (const auto credit :
         {algorithms::betweenness::Credit::kEdges, algorithms::betweenness::Credit::kAllVertices}) {
      const Trial trial = RandomTrialOn(graph, credit, random);
      const auto query =
          std::get<algorithms::BatchedPlan>(algorithms::FindAlgorithm(trial.algorithm).plan)
              .ask(replica, trial.settings, *cpu, {});
      const std::uint32_t count = TaskCountOf(trial.algorithm, graph, trial.settings);
      algorithms::FixedSums sums(query->sum_count());
      for (std::uint32_t task = 0; task < count; ++task)
        query->NewRunner()->Run({{{task, count}}}, sums, {});
      ASSERT_EQ(NumbersOf(query->Finish(sums).front()),
                Scores(trial.algorithm, graph, trial.settings));
    }
  }
}

}  // namespace
}  // namespace edgewise::test
