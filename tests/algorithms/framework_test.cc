// What all algorithms share: sums, options, and the registry.
#include <gmock/gmock.h>

#include <cmath>
#include <map>

#include "algorithms/registry.h"
#include "tests/support/errors.h"
#include "tests/support/graphs.h"

namespace edgewise::test {
namespace {

using testing::ElementsAre;

void Check(const Options& options) {
  CheckOptions("betweenness", FindAlgorithm("betweenness").options, options);
}

TEST(FixedSums, LoseNothingToTheOrderOfAddition) {
  FixedSums sums(1);
  sums.Add(0, 0x1p53);
  for (int i = 0; i < 8; ++i) sums.Add(0, 0.25);
  EXPECT_EQ(sums[0], 0x1p53 + 2);
}

TEST(FixedSums, CarryAfterTheirLimbsWereAddedUp) {
  std::mt19937 random(1);
  FixedSums whole(2);
  std::vector<std::uint64_t> limbs(2 * fixed_point::kLimbs);
  for (int rank = 0; rank < 1000; ++rank) {
    FixedSums part(2);
    for (const int i : {0, 1}) {
      const double value = std::ldexp(static_cast<double>(random()) / 3, i == 0 ? -60 : 20);
      part.Add(i, value);
      whole.Add(i, value);
    }
    part.AddTo(limbs);
  }
  FixedSums carried(2);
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
  const LabeledGraph graph = WithIds(Grid(2));
  const auto resolve = [&](const VertexList& list) {
    return ResolveOptions(FindAlgorithm("betweenness").options, {{"sources", list}}, graph.ids,
                          WeightKind::kNone)
        .Get<Settings::VertexSet>("sources");
  };
  EXPECT_THAT(resolve({.ids = {"v3", "v1", "v3"}}), ElementsAre(1, 3));
  EXPECT_TRUE(Rejects("s.txt: line 9: the graph has no vertex 'v01'",
                      [&] { resolve({{"v0", "v01"}, "s.txt", {2, 9}}); }));
}

// The CLI has one flag for each name.
TEST(Registry, GivesAnOptionOneTypeInAllAlgorithms) {
  std::map<std::string, OptionType> types;
  for (const Algorithm& algorithm : Algorithms()) {
    EXPECT_EQ(&FindAlgorithm(algorithm.name), &algorithm);
    for (const OptionSpec& spec : algorithm.options) {
      EXPECT_EQ(types.try_emplace(spec.info.name, spec.info.type).first->second, spec.info.type)
          << spec.info.name;
    }
  }
}

}  // namespace
}  // namespace edgewise::test
