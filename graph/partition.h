// Splitting a graph among workers, and putting it together again.
#pragma once

#include <cstdint>

#include "graph/edge_list.h"

namespace edgewise::graph {

// Where part `index` begins when `total` things are dealt into `count` even, unbroken runs.
constexpr std::uint32_t ShareBegin(std::uint32_t total, std::uint32_t index, std::uint32_t count) {
  return static_cast<std::uint32_t>(std::uint64_t{total} * index / count);
}

// Appending partitions in order to the first one restores the graph.
void AppendPartition(EdgeList& graph, const EdgeList& partition);

}  // namespace edgewise::graph
