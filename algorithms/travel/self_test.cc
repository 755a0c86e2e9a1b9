#include "algorithms/travel/self_test.h"

#include <algorithm>

#include "algorithms/lanes/batches.h"
#include "algorithms/registry.h"
#include "algorithms/self_test.h"
#include "algorithms/travel/options.h"
#include "common/match.h"

namespace edgewise::algorithms::travel {
namespace {

double GreatestWeight(const EdgeList& graph) {
  return Match(
      graph.weights, [](std::monostate) { return 1.0; },
      [](const auto& weights) { return static_cast<double>(std::ranges::max(weights.values)); });
}

}  // namespace

void SelfTest(std::string_view algorithm, Device& device) {
  const bool takes_trips =
      std::ranges::count(FindAlgorithm(algorithm).options, kTrips.name, &OptionSpec::name) > 0;
  for (bool has_trips = takes_trips; const TestGraph& test : TestGraphs()) {
    const double step = GreatestWeight(test.graph);
    Settings settings;
    settings.Set(kBatchWidth, std::int64_t{kMaxLanes});
    settings.Set(kRadius, std::vector{step, 3 * step});
    settings.Set(kDecay, 0.5 / step);
    if (has_trips) {
      settings.Set(kTrips, Settings::Rows{{{1, 1, 2, 13, 7}, {4, 13, 0, 3, 9}}, {{1, 2, 3, 4, 5}}});
    } else {
      settings.Set(kVertexWeights, Settings::Rows{{{0, 1, 2, 7, 13}}, {{1, 2, 3, 4, 5}}});
      settings.Set(kNoThrough, Settings::VertexSet{2});
    }
    CompareWithCpu(algorithm, test, settings, device);
    has_trips = takes_trips && !has_trips;
  }
}

}  // namespace edgewise::algorithms::travel
