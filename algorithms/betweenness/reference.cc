#include "algorithms/betweenness/reference.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <queue>
#include <ranges>
#include <tuple>
#include <type_traits>
#include <utility>

#include "common/match.h"
#include "graph/csr.h"

namespace edgewise::algorithms::betweenness {
namespace {

template <typename Length>
class Brandes {
 public:
  Brandes(const EdgeList& graph, const std::vector<Length>& lengths, double tie_tolerance)
      : csr_(graph::BuildCsr(graph.vertex_count, graph.edges, graph.directed)),
        lengths_(lengths),
        tie_tolerance_(tie_tolerance) {}

  void AddSource(VertexId source, Credit credit, std::vector<double>& sums) {
    std::vector<VertexId> order = Dijkstra(source);
    CountZeros(source);
    std::ranges::sort(order, {},
                      [&](VertexId v) { return std::tuple(zeros_[v], *distance_[v], v); });

    std::vector<long double> paths(csr_.vertex_count());
    paths[source] = 1;
    for (const VertexId v : order) {
      for (const ArcId arc : csr_.arcs(v)) {
        if (IsTight(v, arc)) paths[csr_.head[arc]] += paths[v];
      }
    }

    std::vector<double> dependency(csr_.vertex_count());
    for (const VertexId v : order | std::views::reverse) {
      for (const ArcId arc : csr_.arcs(v)) {
        if (!IsTight(v, arc)) continue;
        const VertexId w = csr_.head[arc];
        const double flow = static_cast<double>(paths[v] / paths[w]) * (1 + dependency[w]);
        dependency[v] += flow;
        if (credit == Credit::kEdges) sums[csr_.edge[arc]] += flow;
      }
      if (credit != Credit::kEdges && v != source) sums[v] += dependency[v];
      if (credit == Credit::kAllVertices && v != source) {
        ++sums[source];
        ++sums[v];
      }
    }
  }

 private:
  // Sets the distances, and returns the vertices that were reached, nearest first.
  std::vector<VertexId> Dijkstra(VertexId source) {
    using Entry = std::pair<Length, VertexId>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    std::vector<VertexId> order;
    distance_.assign(csr_.vertex_count(), std::nullopt);
    for (queue.emplace(0, source); !queue.empty();) {
      const auto [distance, v] = queue.top();
      queue.pop();
      if (distance_[v]) continue;
      distance_[v] = distance;
      order.push_back(v);
      for (const ArcId arc : csr_.arcs(v)) {
        queue.emplace(distance + lengths_[csr_.edge[arc]], csr_.head[arc]);
      }
    }
    return order;
  }

  // The fewest edges of length 0 on a path to each vertex that is as short as any.
  void CountZeros(VertexId source) {
    zeros_.assign(csr_.vertex_count(), csr_.vertex_count());
    zeros_[source] = 0;
    for (std::queue<VertexId> lowered({source}); !lowered.empty(); lowered.pop()) {
      const VertexId v = lowered.front();
      for (const ArcId arc : csr_.arcs(v)) {
        if (!LosesNoLength(v, arc) || ZerosAfter(v, arc) >= zeros_[csr_.head[arc]]) continue;
        zeros_[csr_.head[arc]] = ZerosAfter(v, arc);
        lowered.push(csr_.head[arc]);
      }
    }
  }

  VertexId ZerosAfter(VertexId tail, ArcId arc) const {
    return zeros_[tail] + (lengths_[csr_.edge[arc]] == 0 ? 1 : 0);
  }

  bool IsTight(VertexId tail, ArcId arc) const {
    return LosesNoLength(tail, arc) && ZerosAfter(tail, arc) == zeros_[csr_.head[arc]];
  }

  bool LosesNoLength(VertexId tail, ArcId arc) const {
    const Length near = distance_[tail].value();
    const Length far = distance_[csr_.head[arc]].value();
    const Length length = lengths_[csr_.edge[arc]];
    if constexpr (std::is_integral_v<Length>) {
      return near + length == far;
    } else {
      return (near < far || length == 0) && near + length <= far * (1 + tie_tolerance_);
    }
  }

  const Csr csr_;
  const std::vector<Length>& lengths_;
  const double tie_tolerance_;
  std::vector<std::optional<Length>> distance_;
  std::vector<VertexId> zeros_;
};

}  // namespace

std::vector<double> ReferenceSums(const EdgeList& graph, std::span<const VertexId> sources,
                                  Credit credit, double tie_tolerance) {
  std::vector<double> sums(credit == Credit::kEdges ? graph.edge_count() : graph.vertex_count);
  const auto run = [&](const auto& lengths) {
    Brandes brandes(graph, lengths, tie_tolerance);
    for (const VertexId source : sources) brandes.AddSource(source, credit, sums);
  };
  Match(
      graph.weights, [&](std::monostate) { run(std::vector<std::int64_t>(graph.edge_count(), 1)); },
      [&](const auto& weights) { run(weights.values); });
  return sums;
}

}  // namespace edgewise::algorithms::betweenness
