// Betweenness where pairs count unevenly: by radii, decay, weights of vertices or trips.
//
// The demand enters where the backward replay starts. Each smaller radius is one more replay of
// what is left of the same tape. A batch costs time in what it reaches, and so a run with a radius
// is linear in the area that the graph covers.
#pragma once

#include "algorithms/algorithm.h"

namespace edgewise::algorithms::betweenness {

PlanEstimate EstimateUneven(RowKind rows, const GraphInfo& graph, const Settings& settings);

std::unique_ptr<Query> AskUneven(RowKind rows, const EdgeList& graph, const Settings& settings,
                                 Device& device, const std::stop_token& stop);

}  // namespace edgewise::algorithms::betweenness
