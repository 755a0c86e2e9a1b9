// Core numbers (Seidman 1983), by peeling in parallel (Kabir and Madduri 2017): the vertices of the
// least degree go, and with them all that fall to that degree.
//
// A round is one such level, or a part of it. All together cost O(arcs log vertices) at worst.
#pragma once

#include "algorithms/algorithm.h"

namespace edgewise::algorithms::core_number {

Algorithm CoreNumber(OnHost);
Algorithm CoreNumber(OnCuda);

}  // namespace edgewise::algorithms::core_number
