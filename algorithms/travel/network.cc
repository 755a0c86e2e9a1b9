#include "algorithms/travel/network.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "algorithms/lanes/batches.h"
#include "algorithms/lanes/search.h"
#include "algorithms/lanes/source_order.h"
#include "algorithms/travel/options.h"
#include "common/errors.h"
#include "common/match.h"

namespace edgewise::algorithms::travel {
namespace {

// Vertex n + i takes the arcs into the i-th. An undirected edge e first becomes the arcs e and m +
// e. Returns where the paths to each vertex end.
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

// e^-x, by the same operations on every machine, which no mathematical library promises.
double Decayed(double x) {
  constexpr double kLog2OfE = 1.4426950408889634;
  constexpr double kHighOfLn2 = 0x1.62e42feep-1;
  constexpr double kLowOfLn2 = 0x1.a39ef35793c76p-33;
  constexpr double kRounder = 0x1.8p52;  // Added to a number, it leaves that whole in the low bits.
  constexpr double kMost = 700;
  constexpr auto kTaylor = [] {
    std::array<double, 14> terms = {1};
    for (std::size_t k = 1; k < terms.size(); ++k) terms[k] = terms[k - 1] / static_cast<double>(k);
    return terms;
  }();

  const double shifted = x * kLog2OfE + kRounder;
  const double halvings = shifted - kRounder;
  const double rest = (halvings * kHighOfLn2 - x) + halvings * kLowOfLn2;
  double series = 0;
#pragma GCC unroll 14
  for (std::size_t k = 1; k <= kTaylor.size(); ++k) series = series * rest + kTaylor.end()[-k];
  const auto power = std::bit_cast<double>((1023 - std::bit_cast<std::uint64_t>(shifted)) << 52U);
  // A mask, since the compiler takes lanes together only where it sees no branch.
  const std::uint64_t is_in_range = (std::bit_cast<std::uint64_t>(kMost - x) >> 63U) - 1;
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(series * power) & is_in_range);
}

}  // namespace

Network::Network(const EdgeList& whole, Demand wanted, const Settings& settings, bool must_measure,
                 const std::stop_token& stop)
    : demand(std::move(wanted)),
      unit(graph::ExponentOf(whole.weights)),
      reciprocal_unit(-graph::ExponentOf(whole.weights)),
      scale(ScaleOf(whole.weights)) {
  const VertexId n = whole.vertex_count;
  LaneEdges edges{n, whole.directed, whole.edges, {}, settings[kTieTolerance]};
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

  const bool measures = must_measure || decay > 0 || std::ranges::min(radii) < kNoRadius;
  graph = measures ? BuildWithRows(edges, horizon) : BuildForWidth(edges, width);
  for (EdgeId& edge : graph.original_edge) edge %= whole.edge_count();
}

std::span<const double> DemandRows::Of(Batch batch, std::span<const VertexId> reached,
                                       std::span<const double> distances) {
  for (std::uint32_t position = 0; const VertexId v : reached) position_[v] = position++;
  const std::size_t count = reached.size() * width_;
  rows_.resize(std::max(rows_.size(), count + width_));  // With one for what is not reached.
  network_.demand.has_trips() ? FillWithTrips(batch, reached) : FillWithProducts(batch, reached);
  if (const double decay = network_.decay; decay > 0) {
    for (std::size_t i = 0; i < count; ++i) rows_[i] *= Decayed(decay * distances[i]);
  }
  return std::span(rows_).first(count);
}

void DemandRows::FillWithTrips(Batch batch, std::span<const VertexId> reached) {
  std::fill_n(rows_.begin(), reached.size() * width_, 0);
  ForEachTrip(batch, reached, [&](std::uint32_t lane, std::size_t position, double amount) {
    rows_[position * width_ + lane] += amount;
  });
}

void DemandRows::FillWithProducts(Batch batch, std::span<const VertexId> reached) {
  const Demand& demand = network_.demand;
  std::array<double, kMaxLanes> leaving{};
  for (std::uint32_t lane = 0; lane < batch.size; ++lane)
    leaving[lane] = demand.leaving[OriginOf(batch, lane)];
  for (double* row = rows_.data(); const VertexId v : reached) {
    const double arriving = demand.arriving[network_.original[v]];
    for (std::size_t lane = 0; lane < width_; ++lane) row[lane] = leaving[lane] * arriving;
    row += width_;
  }
  // Nobody travels to where they are, nor out and back to its other half.
  for (std::uint32_t lane = 0; lane < batch.size; ++lane) {
    rows_[lane * width_ + lane] = 0;
    rows_[EndOf(OriginOf(batch, lane), reached) * width_ + lane] = 0;
  }
}

}  // namespace edgewise::algorithms::travel
