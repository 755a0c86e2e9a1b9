// Closeness, harmonic centrality and reach, where the other vertices count unevenly: by their
// weights, with a decay, and within radii.
//
// Each is made of two sums over the others: of what they count, and of that times their distance or
// its reciprocal. All radii take theirs from one search.
#pragma once

#include "algorithms/algorithm.h"

namespace edgewise::algorithms::closeness {

enum class Measure : std::uint8_t { kCloseness, kHarmonic, kReach };

inline constexpr Option<OptionType::kFlag> kNormalize(
    {.name = "normalized", .help = "Divide by the number of other vertices"});

// Whether reach is a whole number.
bool CountsVertices(const Settings& settings);

PlanEstimate EstimateNearby(const GraphInfo& graph, const Settings& settings);

std::unique_ptr<Query> AskNearby(Measure measure, const EdgeList& graph, const Settings& settings,
                                 Device& device, const std::stop_token& stop);

}  // namespace edgewise::algorithms::closeness
