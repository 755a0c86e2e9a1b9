#include "graph/selection.h"

#include <algorithm>
#include <numeric>

#include "common/match.h"
#include "graph/frozen_graph.h"
#include "graph/partition.h"

namespace edgewise::graph {

Selection Selection::Whole(VertexId vertex_count, EdgeId edge_count) {
  Selection all{std::vector<VertexId>(vertex_count), std::vector<EdgeId>(edge_count)};
  std::iota(all.vertices.begin(), all.vertices.end(), 0);
  std::iota(all.edges.begin(), all.edges.end(), 0);
  return all;
}

Selection Selection::Then(Selection inner) const {
  for (VertexId& v : inner.vertices) v = vertices.at(v);
  for (EdgeId& edge : inner.edges) edge = edges.at(edge);
  return inner;
}

SubgraphMask MaskOf(VertexId vertex_count, EdgeId edge_count, const Selection& selection,
                    std::uint32_t index, std::uint32_t count) {
  const EdgeId begin = ShareBegin(edge_count, index, count);
  const EdgeId end = ShareBegin(edge_count, index + 1, count);
  SubgraphMask mask{std::vector<std::uint8_t>(vertex_count),
                    std::vector<std::uint8_t>(end - begin)};
  for (const VertexId v : selection.vertices) mask.keeps_vertex[v] = 1;
  for (auto edge = std::ranges::lower_bound(selection.edges, begin);
       edge != selection.edges.end() && *edge < end; ++edge) {
    mask.keeps_edge[*edge - begin] = 1;
  }
  return mask;
}

EdgeList ApplyMask(EdgeList partition, const SubgraphMask& mask) {
  const auto sift = [&](auto& by_edge) {
    std::size_t kept = 0;
    for (std::size_t edge = 0; edge < by_edge.size(); ++edge) {
      if (mask.keeps_edge[edge] != 0) by_edge[kept++] = by_edge[edge];
    }
    by_edge.resize(kept);
  };
  sift(partition.edges);
  Match(partition.weights, [](std::monostate) {}, [&](auto& weights) { sift(weights.values); });

  std::vector<VertexId> number(mask.keeps_vertex.size() + 1);
  std::inclusive_scan(mask.keeps_vertex.begin(), mask.keeps_vertex.end(), number.begin() + 1,
                      std::plus(), VertexId{0});
  for (Edge& edge : partition.edges) edge = {number[edge.source], number[edge.target]};
  partition.vertex_count = number.back();
  return partition;
}

EdgeList Extract(EdgeList graph, const Selection& selection) {
  const SubgraphMask mask = MaskOf(graph.vertex_count, graph.edge_count(), selection, 0, 1);
  return ApplyMask(std::move(graph), mask);
}

LabeledGraph Extract(const FrozenGraph& graph, const Selection& selection) {
  LabeledGraph part{.topology = Extract(graph.topology.Thaw(), selection),
                    .origins = {graph.files},
                    .merged_repeat = graph.merged_repeat,
                    .zones = PlacesAmong(selection.vertices, graph.zones),
                    .kept = graph.kept.For(selection)};
  for (const VertexId v : selection.vertices) part.ids.Append(graph.ids[v]);
  if (graph.lines.empty()) return part;
  for (const EdgeId edge : selection.edges) part.origins.lines.push_back(graph.lines[edge]);
  return part;
}

std::vector<std::uint32_t> PlacesAmong(std::span<const std::uint32_t> numbers,
                                       std::span<const std::uint32_t> some) {
  std::vector<std::uint32_t> places;
  for (const std::uint32_t number : some) {
    if (const auto place = PlaceAmong(numbers, number)) places.push_back(*place);
  }
  return places;
}

std::optional<std::uint32_t> PlaceAmong(std::span<const std::uint32_t> numbers,
                                        std::uint32_t number) {
  const auto found = std::ranges::lower_bound(numbers, number);
  if (found == numbers.end() || *found != number) return std::nullopt;
  return static_cast<std::uint32_t>(found - numbers.begin());
}

}  // namespace edgewise::graph
