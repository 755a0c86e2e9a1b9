#pragma once

#include "algorithms/algorithm.h"

namespace edgewise::algorithms::cut_busiest {

Algorithm CutBusiest();

}  // namespace edgewise::algorithms::cut_busiest
