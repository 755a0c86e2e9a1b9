#include "algorithms/betweenness/prepared.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "algorithms/betweenness/blocks.h"
#include "algorithms/betweenness/terms.h"
#include "algorithms/lanes/batches.h"
#include "algorithms/lanes/search.h"
#include "algorithms/lanes/source_order.h"
#include "graph/flood.h"

namespace edgewise::algorithms::betweenness {
namespace {

Csr NeighboursOf(VertexId vertex_count, std::span<const Edge> edges) {
  Csr both_ways = graph::BuildCsr(vertex_count, edges, /*directed=*/false);
  return {std::move(both_ways.first_arc), std::move(both_ways.head)};
}

std::vector<VertexId> ComponentsOf(const Csr& csr) {
  std::vector<VertexId> component(csr.vertex_count());
  std::vector<bool> seen(csr.vertex_count());
  std::vector<VertexId> members;
  for (const VertexId start : csr.vertices()) {
    if (seen[start]) continue;
    members = {start};
    graph::Flood(csr, members, seen);
    for (const VertexId v : members) component[v] = start;
  }
  return component;
}

// In an undirected graph, all of a component lies outside each of its vertices.
std::vector<Mass> RestOfComponents(std::span<const VertexId> component,
                                   std::span<const Mass> mass) {
  std::vector<Mass> total(mass.size());
  for (VertexId v = 0; v < mass.size(); ++v) total[component[v]] = total[component[v]] + mass[v];
  std::vector<Mass> outside(mass.size());
  for (VertexId v = 0; v < mass.size(); ++v) outside[v] = total[component[v]] - mass[v];
  return outside;
}

// The targets are known only for a vertex that was searched from. Without sources, none are needed.
std::vector<Mass> CountedOutside(const Prepared& prepared, const FixedSums& sums) {
  std::vector<Mass> outside(prepared.folding.mass.size());
  for (VertexId v = 0; const VertexId original : prepared.core.original) {
    outside[original] = {static_cast<std::uint32_t>(sums[SourcesSum(prepared.row_count, v)]),
                         static_cast<std::uint32_t>(sums[TargetsSum(prepared.row_count, v)])};
    ++v;
  }
  return outside;
}

void ReduceUndirected(const Pruned& pruned, Credit credit, Remainder& rest, Prepared& prepared) {
  prepared.between_blocks = SplitIntoBlocks(rest, pruned.neighbours, prepared.outside);
  if (credit == Credit::kEdges) prepared.between_blocks = {};
  if (graph::KindOf(pruned.graph.weights) == WeightKind::kNone)
    prepared.orbits = MergeTwins(rest, prepared.folding.mass, credit);
}

// Rounded lengths tie by their distance from the source, so there the two ways may differ.
bool CountsOneWay(const EdgeList& graph, const Request& request) {
  return !graph.directed && graph::KindOf(graph.weights) != WeightKind::kRounded &&
         request.has_all_sources() && !request.is_first_plan();
}

std::vector<VertexId> SearchedAs(const Remainder& rest, std::span<const VertexId> order) {
  std::vector<VertexId> number(rest.vertex_count());
  for (VertexId i = 0; const VertexId v : order) number[v] = i++;
  std::vector<VertexId> sources(order.size());
  std::ranges::transform(order, sources.begin(), [&](VertexId v) {
    return number[rest.first_twin.empty() ? v : rest.first_twin[v]];
  });
  return sources;
}

// Numbers the edges' ends to match.
Core OrderCore(Remainder& rest, const EdgeList& graph, const Csr& neighbours,
               const Request& request) {
  std::vector<bool> is_source(rest.vertex_count());
  for (VertexId v = 0; v < rest.vertex_count(); ++v) is_source[v] = rest.mass[v].sources > 0;
  const SourceOrder order =
      OrderSources(rest.edges, graph.directed, neighbours, std::move(is_source),
                   request.batch_width(), !request.fixes_batch_width());
  Core core{.width = order.width, .credit = request.credit()};
  core.source_count = order.source_count;
  for (const VertexId v : order.vertices) {
    core.original.push_back(rest.original[v]);
    core.mass.push_back(rest.mass[v]);
  }
  if (CountsOneWay(graph, request)) core.searched_as = SearchedAs(rest, order.vertices);
  Renumber(rest.edges, order.vertices, rest.vertex_count());
  return core;
}

}  // namespace

std::vector<Batch> Core::BatchesOf(std::span<const TaskShare> tasks) const {
  return algorithms::BatchesOf(tasks, source_count, width);
}

std::size_t Prepared::sum_count() const {
  return SourcesSum(row_count, folding.directed ? static_cast<VertexId>(core.original.size()) : 0);
}

Tables Prepared::Finish(FixedSums sums) const {
  orbits.EvenOut(sums);
  for (VertexId v = 0; v < between_blocks.size(); ++v) sums.AddWhole(v, between_blocks[v]);
  folding.AddTreePaths(folding.directed ? CountedOutside(*this, sums) : outside, core.credit, sums);
  return OneTable(OneColumn({scale.Apply(sums.Doubles(0, row_count))}));
}

LaneGraph& Preparation::ArcsOnHost() {
  if (!arcs_on_host) arcs_on_host = BuildForWidth(edges, prepared.core.width);
  return *arcs_on_host;
}

Pruned Prune(EdgeList graph, const std::stop_token& stop) {
  Pruned pruned{.leaves = PeelLeaves(graph)};
  for (const Folding::Leaf& leaf : pruned.leaves) {
    for (const EdgeId edge : {leaf.up, leaf.down}) {
      if (edge != Folding::kNoEdge) graph.edges[edge] = {leaf.vertex, leaf.vertex};
    }
  }
  CheckNotStopped(stop);
  pruned.neighbours = NeighboursOf(graph.vertex_count, graph.edges);
  CheckNotStopped(stop);
  if (!graph.directed) pruned.component = ComponentsOf(pruned.neighbours);
  pruned.graph = std::move(graph);
  return pruned;
}

Preparation Prepare(const Pruned& pruned, const Request& request, const std::stop_token& stop) {
  const EdgeList& graph = pruned.graph;
  const VertexId n = graph.vertex_count;
  const Credit credit = request.credit();
  Prepared prepared{
      .scale = {credit, request.scaling(), graph.directed, n, request.ChooseSources()},
      .row_count = credit == Credit::kEdges ? graph.edge_count() : n};
  prepared.folding = FoldTrees(graph, pruned.leaves, prepared.scale.sources);
  Remainder rest{graph.edges, prepared.folding.mass, std::vector<VertexId>(n)};
  std::iota(rest.original.begin(), rest.original.end(), 0);
  if (!graph.directed) prepared.outside = RestOfComponents(pruned.component, rest.mass);
  // With few sources, blocks would add searches, and twins would seldom be found.
  if (graph.directed || prepared.scale.sources.size() < n / 4) {
    prepared.core = OrderCore(rest, graph, pruned.neighbours, request);
  } else {
    ReduceUndirected(pruned, credit, rest, prepared);
    CheckNotStopped(stop);
    prepared.core = OrderCore(rest, graph, NeighboursOf(rest.vertex_count(), rest.edges), request);
  }
  CheckNotStopped(stop);

  LaneEdges core_edges{.vertex_count = static_cast<VertexId>(prepared.core.original.size()),
                       .directed = graph.directed,
                       .edges = std::move(rest.edges),
                       .tie_tolerance = request.tie_tolerance()};
  core_edges.lengths = LengthsOf(core_edges, graph.weights);
  core_edges.counts_zeros = HasZero(core_edges.lengths);
  return {std::move(prepared), std::move(core_edges)};
}

}  // namespace edgewise::algorithms::betweenness
