#include "algorithms/lanes/source_order.h"

#include <algorithm>
#include <utility>

#include "algorithms/lanes/balls.h"
#include "algorithms/lanes/halving.h"
#include "algorithms/lanes/patches.h"
#include "graph/flood.h"

namespace edgewise::algorithms {
namespace {

// Halving takes a batch of its own, and cannot tell how far apart the sources lie.
constexpr std::ptrdiff_t kLeastToHalve = 256;
constexpr std::ptrdiff_t kMostVerticesPerSource = 8;

}  // namespace

SourceOrder OrderSources(std::span<const Edge> edges, bool directed, const Csr& neighbours,
                         std::vector<bool> is_source, std::uint32_t width, bool may_narrow,
                         const LaneLengths* lengths) {
  const auto n = static_cast<VertexId>(is_source.size());
  std::vector<bool> has_way_out(n);
  if (directed) {
    for (const Edge edge : edges)
      has_way_out[edge.source] = has_way_out[edge.source] || !edge.is_loop();
  } else {
    for (VertexId v = 0; v < n; ++v) has_way_out[v] = neighbours.degree(v) > 0;
  }
  for (VertexId v = 0; v < n; ++v) is_source[v] = is_source[v] && has_way_out[v];

  SourceOrder order{.width = width};
  const std::ptrdiff_t count = std::ranges::count(is_source, true);
  if (width == 1 || count < std::max(kLeastToHalve, std::ranges::count(has_way_out, true) /
                                                        kMostVerticesPerSource)) {
    Balls balls = (may_narrow ? GrowBallsThatPay : GrowBalls)(neighbours, is_source, width);
    order.vertices = std::move(balls.order);
    order.width = balls.width;
  } else if (lengths != nullptr) {
    order.vertices = GroupInPatches(neighbours, *lengths, is_source, width);
  } else if (directed) {
    std::vector<Edge> turned(edges.begin(), edges.end());
    for (Edge& edge : turned) std::swap(edge.source, edge.target);
    order.vertices =
        GroupByHalving(neighbours, graph::BuildCsr(n, turned, directed), is_source, width);
  } else {
    order.vertices = GroupByHalving(neighbours, neighbours, is_source, width);
  }
  order.source_count = static_cast<VertexId>(count);
  std::vector<bool> placed(n);
  graph::Flood(neighbours, order.vertices, placed);
  return order;
}

}  // namespace edgewise::algorithms
