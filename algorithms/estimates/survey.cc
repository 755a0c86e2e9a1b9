#include "algorithms/estimates/survey.h"

#include <algorithm>
#include <cmath>

#include "algorithms/betweenness/prepared.h"
#include "algorithms/dissection/forecast.h"
#include "algorithms/estimates/sampling.h"
#include "graph/flood.h"

namespace edgewise::algorithms::estimates {
namespace {

// An exact run that costs no more than so many stages is taken at once.
constexpr double kLeastStages = 4;

// For one source to pass one arc, in the lanes. This is near the least that was measured on social
// graphs, meshes and streets. It rises as the rows of so many vertices outgrow the caches.
Ticks CostOfAnArc(const EdgeList& graph, double vertices) {
  const bool has_lengths = graph::KindOf(graph.weights) != WeightKind::kNone;
  return (graph.directed ? 0.16 : 0.1) * (has_lengths ? 3 : 1) *
         std::clamp(std::sqrt(vertices / 10'000), 0.5, 2.0);
}

// Each source passes the arcs that it reaches. If undirected, each component is flooded once, for
// all its sources. Else a few sources stand for the rest.
Ticks CostOfTheLanes(const EdgeList& graph, const Csr& csr, VertexId source_count) {
  constexpr VertexId kFew = 16;
  const bool directed = graph.directed;
  const VertexId stride = directed ? std::max(source_count / kFew, 1U) : 1;
  std::vector<bool> seen(csr.vertex_count());
  Ticks total = 0;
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
    total += CostOfAnArc(graph, static_cast<double>(found.size())) * arcs *
             (directed ? stride : sources);
  }
  return total;
}

Ticks ExactCost(const EdgeList& graph, RowKind rows, const Settings& settings,
                const std::stop_token& stop) {
  betweenness::Preparation preparation = betweenness::Prepare(
      betweenness::Prune(graph, stop), {rows, graph.vertex_count, settings}, stop);
  const betweenness::Core& core = preparation.prepared.core;
  const LaneGraph& arcs = preparation.ArcsOnHost();
  const Ticks by_lanes = CostOfTheLanes(graph, arcs.csr, core.source_count);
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

Ticks CostOfAStage(const EdgeList& graph, RowKind rows) {
  const double row_count = rows == RowKind::kEdges ? graph.edge_count() : graph.vertex_count;
  return 5e5 + 150 * row_count + 10.0 * graph.edge_count();
}

bool IsWorthASurvey(const EdgeList& graph, RowKind rows) {
  const double arcs = graph.edge_count() * (graph.directed ? 1.0 : 2.0);
  return CostOfAnArc(graph, graph.vertex_count) * graph.vertex_count * arcs >
         kLeastStages * CostOfAStage(graph, rows);
}

Costs Survey(const EdgeList& graph, RowKind rows, const Settings& settings,
             const std::stop_token& stop) {
  constexpr double kShareForDraws = 0.01;
  const Ticks exact = ExactCost(graph, rows, settings, stop);
  if (exact <= kLeastStages * CostOfAStage(graph, rows)) return {exact, HUGE_VAL};
  return {exact, DrawCost(TwoWayGraph(graph), rows, settings, kShareForDraws * exact, stop)};
}

}  // namespace edgewise::algorithms::estimates
