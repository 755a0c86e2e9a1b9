#include "algorithms/estimates/survey.h"

#include <algorithm>
#include <cmath>

#include "algorithms/betweenness/prepared.h"
#include "algorithms/dissection/forecast.h"
#include "algorithms/estimates/sampling.h"
#include "graph/flood.h"

namespace edgewise::algorithms::estimates {
namespace {

// For one source to pass one arc, in the lanes. These are near the least that were measured, on
// social graphs, meshes and streets.
Ticks CostOfAnArc(const EdgeList& graph) {
  const bool has_lengths = graph::KindOf(graph.weights) != WeightKind::kNone;
  return (has_lengths ? 0.4 : 0.2) * (graph.directed ? 1 : 0.6);
}

// The arcs that all sources reach, added up. If undirected, each component is flooded once, for all
// its sources. Else a few sources stand for the rest.
double ArcsReached(const Csr& csr, VertexId source_count, bool directed) {
  constexpr VertexId kFew = 16;
  const VertexId stride = directed ? std::max(source_count / kFew, 1U) : 1;
  std::vector<bool> seen(csr.vertex_count());
  double total = 0;
  for (VertexId source = stride / 2; source < source_count; source += stride) {
    if (directed) seen.assign(seen.size(), false);
    if (seen[source]) continue;
    std::vector<VertexId> found = {source};
    graph::Flood(csr, found, seen);
    double arcs = 0;
    double sources = 0;
    for (const VertexId v : found) {
      arcs += csr.degree(v);
      sources += v < source_count ? 1 : 0;
    }
    total += arcs * (directed ? stride : sources);
  }
  return total;
}

Ticks ExactCost(const EdgeList& graph, RowKind rows, const Settings& settings,
                const std::stop_token& stop) {
  betweenness::Preparation preparation = betweenness::Prepare(
      betweenness::Prune(graph, stop), {rows, graph.vertex_count, settings}, stop);
  const betweenness::Core& core = preparation.prepared.core;
  const LaneGraph& arcs = preparation.ArcsOnHost();
  const Ticks by_lanes = CostOfAnArc(graph) * ArcsReached(arcs.csr, core.source_count, graph.directed);
  if (!arcs.has_rows || !dissection::MayPay(preparation.edges, core.source_count, core.width))
    return by_lanes;
  const dissection::Forecast forecast = dissection::Probe(arcs, core.source_count, 0, stop);
  return by_lanes * std::min(forecast.Cost() / forecast.lanes, 1.0);
}

// Only the exact run can tell whether rounding has lost a weight, and name it.
Ticks DrawCost(const TwoWayGraph& graph, RowKind rows, const Settings& settings, Ticks budget,
               const std::stop_token& stop) {
  constexpr std::uint64_t kEnough = 256;
  const auto* const rounded = std::get_if<std::vector<double>>(&graph.lengths);
  if (rounded != nullptr && HasNegligibleLength(*rounded)) return HUGE_VAL;
  Sampler sampler(graph, rows, settings);
  std::uint64_t draws = 0;
  do {
    CheckNotStopped(stop);
    sampler.SharesOf(sampler.Pair(draws++));
  } while (draws < kEnough && static_cast<Ticks>(sampler.ticks()) < budget);
  return static_cast<Ticks>(sampler.ticks()) / static_cast<double>(draws);
}

}  // namespace

Ticks ExactCostAtMost(const EdgeList& graph) {
  return CostOfAnArc(graph) * graph.vertex_count * graph.edge_count() * (graph.directed ? 1 : 2);
}

Costs Survey(const EdgeList& graph, RowKind rows, const Settings& settings,
             const std::stop_token& stop) {
  constexpr double kShareForDraws = 0.01;
  const Ticks exact = ExactCost(graph, rows, settings, stop);
  return {exact, DrawCost(TwoWayGraph(graph), rows, settings, kShareForDraws * exact, stop)};
}

}  // namespace edgewise::algorithms::estimates
