// Seeded random runs of betweenness, with random options, and their right results.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "algorithms/betweenness/terms.h"
#include "algorithms/settings.h"
#include "tests/support/graphs.h"

namespace edgewise::test {

struct Trial {
  graph::EdgeList graph;
  std::string algorithm;
  algorithms::betweenness::Credit credit{};
  algorithms::Settings settings;
};

// The first is whether it is directed.
using TrialKind = std::tuple<bool, Lengths, algorithms::betweenness::Credit>;

inline auto AllTrialKinds() {
  using enum Lengths;
  using enum algorithms::betweenness::Credit;
  return testing::Combine(testing::Bool(),
                          testing::Values(kNone, kSmall, kHuge, kRounded, kZeros, kRoundedZeros),
                          testing::Values(kEdges, kInnerVertices, kAllVertices));
}
std::string NameOfKind(const testing::TestParamInfo<TrialKind>& info);

Trial RandomTrial(std::uint32_t seed, TrialKind kind);
Trial RandomTrialOn(const graph::EdgeList& graph, algorithms::betweenness::Credit credit,
                    std::mt19937& random);

// The reference's sums, scaled by the formulas as the manual gives them.
std::vector<double> Expected(const Trial& trial);

}  // namespace edgewise::test
