// Betweenness on a CPU, by the lanes alone.
#pragma once

#include <memory>

#include "algorithms/algorithm.h"
#include "algorithms/betweenness/prepared.h"

namespace edgewise::algorithms::betweenness {

std::unique_ptr<Query> QueryOnCpu(Preparation preparation);

}  // namespace edgewise::algorithms::betweenness
