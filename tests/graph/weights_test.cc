#include "graph/weights.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "tests/support/errors.h"

namespace edgewise::test {
namespace {

Weights WeightsOf(const std::vector<std::string>& texts) {
  std::vector<Decimal> written(texts.size());
  std::ranges::transform(texts, written.begin(), ParseWeight);
  return ChooseWeights(written);
}

TEST(Weights, AreScaledToIntegersHoweverTheyAreSpelled) {
  EXPECT_EQ(WeightsOf({"0.1", ".20", "+3e-1", "2.", "1E2", "00.5", "0", "-0.0"}),
            Weights(ExactWeights{{1, 2, 3, 20, 1000, 5, 0, 0}, -1}));
  EXPECT_EQ(WeightsOf({"1e30", "25e29"}), Weights(ExactWeights{{10, 25}, 29}));
}

TEST(Weights, WithFifteenDigitsAreRoundedFloatsUnlessWhole) {
  EXPECT_EQ(KindOf(WeightsOf({"1.2345678901234"})), WeightKind::kExact);
  EXPECT_EQ(KindOf(WeightsOf({"0.000012345678901234"})), WeightKind::kExact);
  EXPECT_EQ(KindOf(WeightsOf({"0.50000000000000000000000"})), WeightKind::kExact);
  EXPECT_EQ(KindOf(WeightsOf({"123456789012345678.0"})), WeightKind::kExact);
  EXPECT_EQ(WeightsOf({"2", "1.23456789012345"}), Weights(RoundedWeights{{2, 1.23456789012345}}));
}

TEST(Weights, AreExactWhileTwiceTheirTotalFitsIn63Bits) {
  EXPECT_EQ(KindOf(WeightsOf({"4611686018427387902", "1"})), WeightKind::kExact);
  EXPECT_EQ(KindOf(WeightsOf({"4611686018427387903", "1"})), WeightKind::kRounded);
  EXPECT_EQ(KindOf(WeightsOf({"1", "1e-19"})), WeightKind::kRounded);
  EXPECT_EQ(WeightsOf({"18446744073709551617"}), Weights(RoundedWeights{{0x1p64}}));
}

TEST(Weights, ThatShareADoubleAreStillOrdered) {
  EXPECT_TRUE(ParseWeight("9007199254740992") < ParseWeight("9007199254740993"));
  EXPECT_FALSE(ParseWeight("9007199254740993") < ParseWeight("9007199254740992"));
  EXPECT_FALSE(ParseWeight("0.10") < ParseWeight("1e-1"));
}

TEST(Weights, ThatAreNoLengthsAreRefused) {
  for (const char* text :
       {"", ".", "inf", "nan", "NA", "1,5", "1e", "0x10", "1 2", "+-1", "1_000"}) {
    EXPECT_TRUE(Rejects("not a finite number", [&] { ParseWeight(text); })) << text;
  }
  EXPECT_TRUE(Rejects("negative", [] { ParseWeight("-1e-400"); }));
  for (const char* text : {"1e309", "1e-400", "1e99999999999999999999"}) {
    EXPECT_TRUE(Rejects("range of a double", [&] { ParseWeight(text); })) << text;
  }
}

}  // namespace
}  // namespace edgewise::test
