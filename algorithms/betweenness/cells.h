// Betweenness over a dissection. The lanes find the flows of each leaf, which are then spread back
// over one stage after another. That is linear, so a stage does it once for all of its leaves.
#pragma once

#include <memory>
#include <stop_token>

#include "algorithms/betweenness/prepared.h"
#include "algorithms/dissection/dissection.h"

namespace edgewise::algorithms::betweenness {

// Both run on the host's cores, whatever the device. This one is null, and takes nothing from
// the preparation, if the lanes alone should search.
std::unique_ptr<Query> QueryByCellsIfItPays(Preparation& preparation, const std::stop_token& stop);
std::unique_ptr<Query> QueryByCells(Preparation preparation, dissection::Shape shape);

}  // namespace edgewise::algorithms::betweenness
