// Communities by removing the edge of highest betweenness, again and again (Girvan and Newman
// 2002).
//
//   division.h    the graph as it falls apart, and which edge is to go next
//   dendrogram.h  the modularity after each removal, and the communities at one of them
//
// A removal changes the scores only in the component that lost the edge, so only that is scored
// again. A large one is a stage of its own, on all workers. Small ones are not worth a stage each,
// so the root makes many of those removals at a time. At worst it costs O(vertices x edges^2).
#pragma once

#include "algorithms/algorithm.h"

namespace edgewise::algorithms::girvan_newman {

Algorithm GirvanNewman();

}  // namespace edgewise::algorithms::girvan_newman
