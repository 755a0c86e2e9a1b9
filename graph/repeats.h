// Finds the edges that repeat an earlier one.
#pragma once

#include <functional>
#include <span>

#include "graph/edge_list.h"

namespace edgewise::graph {

// Calls `visit` for each edge with the ends of an earlier one, either way round unless `directed`.
// The repeats of one edge come in their order, on this thread. Takes linear time, and about 6 bytes
// for each edge.
void ForEachRepeat(std::span<const Edge> edges, bool directed, std::size_t threads,
                   const std::function<void(EdgeId first, EdgeId repeat)>& visit);

// Whether the edges are the same when all are turned round. Sums of hashes tell that in one pass
// and without memory, and err once in 2^64 times.
bool IsSymmetric(std::span<const Edge> edges, std::span<const Decimal> weights = {});

}  // namespace edgewise::graph
