// The triangles at each vertex; listing.h has the method.
#pragma once

#include "algorithms/algorithm.h"

namespace edgewise::algorithms::triangles {

Algorithm Triangles(OnHost);
Algorithm Triangles(OnCuda);

}  // namespace edgewise::algorithms::triangles
