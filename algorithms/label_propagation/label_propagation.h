// Communities by label propagation (Raghavan, Albert and Kumara 2007): each vertex takes the label
// that most of its neighbours have. They do so in turns, until none would change. With a number of
// iterations it is the form of LDBC Graphalytics instead, in which all move at once and a tie goes
// to the least id. That may swing between two labellings for ever.
//
// A round is one sweep over the vertices, and costs O(arcs).
#pragma once

#include "algorithms/algorithm.h"

namespace edgewise::algorithms::label_propagation {

Algorithm LabelPropagation(OnHost);
Algorithm LabelPropagation(OnCuda);

}  // namespace edgewise::algorithms::label_propagation
