#include "graph/weights.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "tests/support/errors.h"

namespace edgewise::test {
namespace {

graph::Weights WeightsOf(const std::vector<std::string>& texts) {
  std::vector<graph::Decimal> written(texts.size());
  std::ranges::transform(texts, written.begin(), graph::ParseWeight);
  return graph::ChooseWeights(written);
}

TEST(Weights, AreScaledToIntegersHoweverTheyAreSpelled) {
  EXPECT_EQ(WeightsOf({"0.1", ".20", "+3e-1", "2.", "1E2", "00.5", "0", "-0.0"}),
            graph::Weights(graph::ExactWeights{{1, 2, 3, 20, 1000, 5, 0, 0}, -1}));
  EXPECT_EQ(WeightsOf({"1e30", "25e29"}), graph::Weights(graph::ExactWeights{{10, 25}, 29}));
}

TEST(Weights, WithFifteenDigitsAreRoundedFloatsUnlessWhole) {
  EXPECT_EQ(graph::KindOf(WeightsOf({"1.2345678901234"})), WeightKind::kExact);
  EXPECT_EQ(graph::KindOf(WeightsOf({"0.000012345678901234"})), WeightKind::kExact);
  EXPECT_EQ(graph::KindOf(WeightsOf({"0.50000000000000000000000"})), WeightKind::kExact);
  EXPECT_EQ(graph::KindOf(WeightsOf({"123456789012345678.0"})), WeightKind::kExact);
  EXPECT_EQ(WeightsOf({"2", "1.23456789012345"}),
            graph::Weights(graph::RoundedWeights{{2, 1.23456789012345}}));
}

TEST(Weights, AreExactWhileTwiceTheirTotalFitsIn63Bits) {
  EXPECT_EQ(graph::KindOf(WeightsOf({"4611686018427387902", "1"})), WeightKind::kExact);
  EXPECT_EQ(graph::KindOf(WeightsOf({"4611686018427387903", "1"})), WeightKind::kRounded);
  EXPECT_EQ(graph::KindOf(WeightsOf({"1", "1e-19"})), WeightKind::kRounded);
  EXPECT_EQ(WeightsOf({"18446744073709551617"}), graph::Weights(graph::RoundedWeights{{0x1p64}}));
}

TEST(Weights, ThatShareADoubleAreStillOrdered) {
  EXPECT_TRUE(graph::ParseWeight("9007199254740992") < graph::ParseWeight("9007199254740993"));
  EXPECT_FALSE(graph::ParseWeight("9007199254740993") < graph::ParseWeight("9007199254740992"));
  EXPECT_FALSE(graph::ParseWeight("0.10") < graph::ParseWeight("1e-1"));
}

TEST(Weights, ThatAreNoLengthsAreRefused) {
  for (const char* text :
       {"", ".", "inf", "nan", "NA", "1,5", "1e", "0x10", "1 2", "+-1", "1_000"}) {
    EXPECT_TRUE(Rejects("not a finite number", [&] { graph::ParseWeight(text); })) << text;
  }
  EXPECT_TRUE(Rejects("negative", [] { graph::ParseWeight("-1e-400"); }));
  for (const char* text : {"1e309", "1e-400", "1e99999999999999999999"}) {
    EXPECT_TRUE(Rejects("range of a double", [&] { graph::ParseWeight(text); })) << text;
  }
}

}  // namespace
}  // namespace edgewise::test
