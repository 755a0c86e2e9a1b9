// Runs the tasks of betweenness on a prepared graph.
#pragma once

#include <memory>

#include "algorithms/algorithm.h"
#include "algorithms/betweenness/prepared.h"

namespace edgewise::betweenness {

std::unique_ptr<Replica> NewReplica(Prepared prepared);

}  // namespace edgewise::betweenness
