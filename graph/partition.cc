#include "graph/partition.h"

#include "common/match.h"

namespace edgewise::graph {

EdgeList Partition(const EdgeList& graph, std::uint32_t index, std::uint32_t count) {
  const EdgeId begin = ShareBegin(graph.edge_count(), index, count);
  const EdgeId end = ShareBegin(graph.edge_count(), index + 1, count);
  const auto share = [&]<typename T>(const std::vector<T>& all) {
    return std::vector<T>(all.begin() + begin, all.begin() + end);
  };
  return {
      .vertex_count = graph.vertex_count,
      .directed = graph.directed,
      .edges = share(graph.edges),
      .weights = Match(
          graph.weights, [](std::monostate) { return Weights(); },
          [&](const ExactWeights& w) { return Weights(ExactWeights{share(w.values), w.exponent}); },
          [&](const RoundedWeights& w) { return Weights(RoundedWeights{share(w.values)}); })};
}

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
