// Communities by label propagation (Raghavan, Albert and Kumara 2007), in the deterministic form of
// LDBC Graphalytics: all vertices at once take the label that most neighbours have, and the least
// on a tie.
//
// A round is one iteration, and costs O(arcs).
#pragma once

#include "algorithms/algorithm.h"

namespace edgewise::algorithms::label_propagation {

Algorithm LabelPropagation(OnHost);
Algorithm LabelPropagation(OnCuda);

}  // namespace edgewise::algorithms::label_propagation
