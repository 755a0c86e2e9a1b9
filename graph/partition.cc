#include "graph/partition.h"

#include "common/match.h"

namespace edgewise::graph {

void AppendPartition(EdgeList& graph, const EdgeList& partition) {
  const auto append = [](auto& all, const auto& more) {
    all.insert(all.end(), more.begin(), more.end());
  };
  append(graph.edges, partition.edges);
  Match(
      graph.weights, [](std::monostate) {},
      [&]<typename Kind>(Kind& weights) {
        append(weights.values, std::get<Kind>(partition.weights).values);
      });
}

}  // namespace edgewise::graph
