#include "algorithms/betweenness/prepared.h"

#include <limits>
#include <utility>

#include "algorithms/lanes/balls.h"
#include "graph/flood.h"

namespace edgewise::betweenness {
namespace {

// Folded edges become loops, which make no arcs but keep the numbering of the others.
std::vector<Edge> UnfoldedEdges(std::vector<Edge> edges, const Folding& folding) {
  for (const Folding::Leaf& leaf : folding.leaves) edges[leaf.edge] = {leaf.vertex, leaf.vertex};
  return edges;
}

// A vertex with no way out starts no path, and needs no search.
std::vector<bool> SourcesToSearch(std::span<const Edge> edges, bool directed,
                                  const Folding& folding) {
  std::vector<bool> is_source(folding.mass.size());
  const auto leave = [&](VertexId v) { is_source[v] = folding.mass[v].sources > 0; };
  for (const Edge edge : edges) {
    if (edge.is_loop()) continue;
    leave(edge.source);
    if (!directed) leave(edge.target);
  }
  return is_source;
}

// Vertex order[i] becomes i. The edges of vertices that are not in the order become loops.
void Renumber(std::span<Edge> edges, std::span<const VertexId> order, VertexId vertex_count) {
  constexpr VertexId kAbsent = std::numeric_limits<VertexId>::max();
  std::vector<VertexId> number(vertex_count, kAbsent);
  for (VertexId i = 0; i < order.size(); ++i) number[order[i]] = i;
  for (Edge& edge : edges) edge = {number[edge.source], number[edge.target]};
}

Core BuildCore(const EdgeList& graph, const Folding& folding, const Request& request) {
  std::vector<Edge> edges = UnfoldedEdges(graph.edges, folding);
  const Csr neighbours = BuildCsr(graph.vertex_count, edges, /*directed=*/false);

  Core core{.width = request.batch_width(), .credit = request.credit()};
  Balls balls = GrowBalls(neighbours, SourcesToSearch(edges, graph.directed, folding), core.width);
  if (KindOf(graph.weights) == WeightKind::kNone && !request.fixes_batch_width()) {
    core.width = std::min(core.width, WidthWorthSearching(balls.radius));
  }
  core.original = std::move(balls.order);
  core.source_count = static_cast<VertexId>(core.original.size());
  // The rest follow breadth first, so that neighbours lie near in memory.
  std::vector<bool> placed(graph.vertex_count);
  Flood(neighbours, core.original, placed);
  for (const VertexId v : core.original) core.mass.push_back(folding.mass[v]);

  Renumber(edges, core.original, graph.vertex_count);
  core.graph.csr = BuildCsr(static_cast<VertexId>(core.original.size()), edges, graph.directed);
  core.graph.lengths = LengthsOf(core.graph.csr, graph.weights);
  core.graph.tie_tolerance = request.tie_tolerance();
  return core;
}

}  // namespace

Prepared Prepare(const EdgeList& graph, const Request& request) {
  const VertexId n = graph.vertex_count;
  const Credit credit = request.credit();
  std::vector<VertexId> sources = request.ChooseSources();
  Folding folding = FoldTrees(graph, sources);
  return {.core = BuildCore(graph, folding, request),
          .folding = std::move(folding),
          .scale = {credit, request.scaling(), graph.directed, n, std::move(sources)},
          .row_count = credit == Credit::kEdges ? graph.edge_count() : n};
}

}  // namespace edgewise::betweenness
