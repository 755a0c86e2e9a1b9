#include "algorithms/lanes/lane_graph.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "common/match.h"

namespace edgewise::algorithms {
namespace {

constexpr std::uint32_t kAbsent = std::numeric_limits<std::uint32_t>::max();

LaneLengths ExactLengths(const LaneEdges& graph, const std::vector<std::int64_t>& units) {
  // A path leaves each vertex once at most, and takes each edge once at most.
  std::vector<std::int64_t> longest_out(graph.vertex_count);
  for (std::size_t id = 0; const Edge edge : graph.edges) {
    const std::int64_t length = units[id++];
    if (edge.is_loop()) continue;
    longest_out[edge.source] = std::max(longest_out[edge.source], length);
    if (!graph.directed) longest_out[edge.target] = std::max(longest_out[edge.target], length);
  }
  const std::int64_t by_vertices = std::reduce(longest_out.begin(), longest_out.end());
  if (std::min(by_vertices, graph::TotalUnits(units).value()) >= kFar<std::int32_t>) return units;
  // That may cut short the length of a loop, which nobody reads.
  return std::vector<std::int32_t>(units.begin(), units.end());
}

LaneLengths RoundedLengths(std::vector<double> weights, double scale) {
  for (double& weight : weights) weight *= scale;
  return weights;
}

}  // namespace

void Renumber(std::span<Edge> edges, std::span<const VertexId> order, VertexId vertex_count) {
  std::vector<VertexId> number(vertex_count, kAbsent);
  for (VertexId i = 0; i < order.size(); ++i) number[order[i]] = i;
  for (Edge& edge : edges) edge = {number[edge.source], number[edge.target]};
}

double ScaleOf(const graph::Weights& weights) {
  constexpr double kHeadroom = 0x1p-40;
  const auto* const rounded = std::get_if<graph::RoundedWeights>(&weights);
  const auto is_huge = [](double weight) { return weight > kFar<double> * kHeadroom; };
  return rounded != nullptr && std::ranges::any_of(rounded->values, is_huge) ? kHeadroom : 1;
}

LaneLengths LengthsOf(const LaneEdges& graph, const graph::Weights& weights) {
  return Match(
      weights, [](std::monostate) { return LaneLengths(); },
      [&](const graph::ExactWeights& exact) { return ExactLengths(graph, exact.values); },
      [&](const graph::RoundedWeights& rounded) {
        return RoundedLengths(rounded.values, ScaleOf(weights));
      });
}

bool HasZero(const LaneLengths& lengths) {
  return Match(
      lengths, [](std::monostate) { return false; },
      [](const auto& values) { return std::ranges::find(values, 0) != values.end(); });
}

double NegligibleLength(std::span<const double> lengths) {
  return std::accumulate(lengths.begin(), lengths.end(), 0.0) * 0x1p-51;
}

bool HasNegligibleLength(std::span<const double> lengths) {
  return std::ranges::any_of(lengths, [most = NegligibleLength(lengths)](double length) {
    return length > 0 && length <= most;
  });
}

double MeanLength(const LaneEdges& graph) {
  return Match(
      graph.lengths, [](std::monostate) { return 1.0; },
      [&](const auto& lengths) {
        double total = 0;
        double count = 0;
        for (std::size_t id = 0; id < lengths.size(); ++id) {
          if (graph.edges[id].is_loop()) continue;
          total += static_cast<double>(lengths[id]);
          ++count;
        }
        return total / std::max(count, 1.0);
      });
}

LaneGraph BuildLaneGraph(const LaneEdges& graph) {
  LaneGraph built{.csr = graph::BuildCsr(graph.vertex_count, graph.edges, graph.directed),
                  .tie_tolerance = graph.tie_tolerance,
                  .counts_zeros = graph.counts_zeros,
                  .directed = graph.directed,
                  .has_rows = !std::holds_alternative<std::monostate>(graph.lengths)};
  Match(
      graph.lengths, [](std::monostate) {},
      [&]<typename Length>(const std::vector<Length>& by_edge) {
        auto& by_arc = built.lengths.emplace<std::vector<Length>>(built.csr.arc_count());
        std::ranges::transform(built.csr.edge, by_arc.begin(),
                               [&](EdgeId id) { return by_edge[id]; });
      });
  std::vector<EdgeId> number(graph.edges.size(), kAbsent);
  for (EdgeId& edge : built.csr.edge) {
    if (number[edge] == kAbsent) {
      number[edge] = static_cast<EdgeId>(built.original_edge.size());
      built.original_edge.push_back(edge);
    }
    edge = number[edge];
  }
  return built;
}

void SetSinksApart(LaneGraph& graph) {
  const Csr& all = graph.csr;
  const auto is_sink = [&](VertexId v) { return all.degree(v) == 0; };
  if (std::ranges::count_if(all.head, is_sink) <= all.arc_count() / 5) return;
  Csr inner;
  for (const VertexId v : all.vertices()) {
    for (const ArcId arc : all.arcs(v)) {
      Csr& part = is_sink(all.head[arc]) ? graph.into_sinks : inner;
      part.head.push_back(all.head[arc]);
      part.edge.push_back(all.edge[arc]);
    }
    for (Csr* const part : {&inner, &graph.into_sinks})
      part->first_arc.push_back(static_cast<ArcId>(part->head.size()));
  }
  graph.csr = std::move(inner);
}

}  // namespace edgewise::algorithms
