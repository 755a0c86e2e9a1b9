// Finds the edges that repeat an earlier one.
#pragma once

#include <functional>
#include <span>

#include "graph/edge_list.h"

namespace edgewise::graph {

// Calls `visit` for each edge with the ends of an earlier one, either way round unless `directed`.
// The repeats of one edge come in their order, on this thread. Goes through the edges in order,
// once and for each of the `passes`, and takes about 12 bytes an edge, divided by those.
void ForEachRepeat(std::span<const Edge> edges, bool directed, std::size_t threads,
                   std::size_t passes,
                   const std::function<void(EdgeId first, EdgeId repeat)>& visit);

// Whether the edges are the same when all are turned round. Sums of hashes tell that in one pass
// and without memory, and err once in 2^64 times.
bool IsSymmetric(std::span<const Edge> edges, std::span<const Decimal> weights = {});

}  // namespace edgewise::graph
