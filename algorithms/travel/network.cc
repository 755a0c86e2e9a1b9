#include "algorithms/travel/network.h"

#include <algorithm>
#include <numeric>

#include "algorithms/lanes/batches.h"
#include "algorithms/lanes/search.h"
#include "algorithms/lanes/source_order.h"
#include "algorithms/travel/options.h"
#include "common/errors.h"
#include "common/match.h"

namespace edgewise::algorithms::travel {
namespace {

// Vertex n + i takes the arcs into the i-th. An undirected edge e first becomes two arcs, numbered
// e and m + e. Returns where the paths to each vertex end.
std::vector<VertexId> SplitAt(std::span<const VertexId> closed, LaneEdges& graph) {
  std::vector<VertexId> arrival(graph.vertex_count);
  std::iota(arrival.begin(), arrival.end(), 0);
  if (closed.empty()) return arrival;
  for (const VertexId v : closed) arrival[v] = graph.vertex_count++;
  if (!std::exchange(graph.directed, true)) {
    const auto repeat = [](auto& by_edge, const auto& turned) {
      const std::size_t count = by_edge.size();
      for (std::size_t edge = 0; edge < count; ++edge) by_edge.push_back(turned(by_edge[edge]));
    };
    repeat(graph.edges, [](Edge edge) { return Edge{edge.target, edge.source}; });
    Match(graph.lengths, [](std::monostate) {}, [&](auto& all) { repeat(all, std::identity()); });
  }
  for (Edge& edge : graph.edges) {
    if (!edge.is_loop()) edge.target = arrival[edge.target];
  }
  return arrival;
}

// The radius is the decimal that it prints as, so 0.1 + 0.2 lies within 0.3.
Radius InLengths(double radius, const graph::Weights& weights, double tie_tolerance) {
  if (radius == kEverywhere) return kNoRadius;
  return Match(
      weights, [&](std::monostate) { return Radius{radius}; },
      [&](const graph::RoundedWeights&) {
        return Radius{radius * ScaleOf(weights) * (1 + tie_tolerance)};
      },
      [&](const graph::ExactWeights& exact) {
        return static_cast<Radius>(graph::UnitsWithin(radius, exact.exponent));
      });
}

}  // namespace

Network::Network(const EdgeList& whole, Demand wanted, const Settings& settings, bool must_measure,
                 const std::stop_token& stop)
    : demand(std::move(wanted)),
      edges{whole.vertex_count, whole.directed, whole.edges, {}, settings[kTieTolerance]},
      edge_count(whole.edge_count()),
      unit(graph::ExponentOf(whole.weights)),
      reciprocal_unit(-graph::ExponentOf(whole.weights)),
      scale(ScaleOf(whole.weights)) {
  const VertexId n = whole.vertex_count;
  edges.lengths = LengthsOf(edges, whole.weights);
  edges.counts_zeros = HasZero(edges.lengths);
  const Settings::VertexSet closed = settings[kNoThrough];
  arrival = SplitAt(closed, edges);

  for (const double radius : RadiiOf(settings))
    radii.push_back(InLengths(radius, whole.weights, edges.tie_tolerance));
  // Only a whole search can tell a trip that has no way from one that is too long.
  if (!demand.has_trips()) horizon = std::ranges::max(radii);
  decay = std::min(InWeights(settings[kDecay]), std::numeric_limits<double>::max());

  std::vector<bool> is_origin(edges.vertex_count);
  for (VertexId v = 0; v < n; ++v) is_origin[v] = demand.IsOrigin(v);
  const auto origins = static_cast<VertexId>(std::ranges::count(is_origin, true));
  const SourceOrder order = OrderSources(
      edges.edges, edges.directed, graph::BuildCsr(edges.vertex_count, edges.edges, false),
      is_origin, BatchWidth(origins, settings), !settings.Has(kBatchWidth),
      horizon < kNoRadius ? &edges.lengths : nullptr);
  CheckNotStopped(stop);
  origin_count = order.source_count;
  width = order.width;
  std::vector<VertexId> number(edges.vertex_count, kNowhere);
  for (const VertexId v : order.vertices) {
    number[v] = size();
    original.push_back(v < n ? v : closed[v - n]);
  }
  for (VertexId v = 0; v < n; ++v) {
    arrival[v] = number[arrival[v]];
    if (!demand.has_trips() || number[v] < origin_count) continue;
    for (const Demand::Trip trip : demand.TripsFrom(v)) stranded += trip.amount;
  }
  Renumber(edges.edges, order.vertices, std::exchange(edges.vertex_count, size()));
  measures = must_measure || decay > 0 || std::ranges::min(radii) < kNoRadius;
}

void Network::BuildArcs() {
  graph = measures ? BuildWithRows(edges, horizon) : BuildForWidth(edges, width);
  for (EdgeId& edge : graph.original_edge) edge %= edge_count;
}

}  // namespace edgewise::algorithms::travel
