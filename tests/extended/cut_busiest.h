#pragma once

#include "algorithms/algorithm.h"

namespace edgewise::cut_busiest {

Algorithm CutBusiest();

}  // namespace edgewise::cut_busiest
