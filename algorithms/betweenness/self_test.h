// Has a device prove that it computes betweenness right.
#pragma once

#include "algorithms/algorithm.h"
#include "algorithms/vocabulary.h"

namespace edgewise::algorithms::betweenness {

// Runs small graphs that take every kernel, and throws unless each agrees with the reference.
void SelfTest(std::string_view algorithm, RowKind rows, Device& device);

}  // namespace edgewise::algorithms::betweenness
