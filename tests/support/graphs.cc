#include "tests/support/graphs.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "common/match.h"

namespace edgewise::test {
namespace {

std::uint32_t Below(std::uint32_t bound, std::mt19937& random) {
  return static_cast<std::uint32_t>(random() % bound);
}

graph::Weights RandomWeights(std::size_t count, Lengths lengths, std::mt19937& random) {
  if (lengths == Lengths::kNone) return {};
  graph::ExactWeights exact;
  graph::RoundedWeights rounded;
  const double divisor = Below(2, random) == 0 ? 3 : 7;
  for (std::size_t i = 0; i < count; ++i) {
    const std::int64_t small = (lengths >= Lengths::kZeros ? 0 : 1) +
                               Below(lengths == Lengths::kVaried ? 1000 : 4, random);
    exact.values.push_back(lengths == Lengths::kHuge ? (small << 48U) + Below(2, random) : small);
    rounded.values.push_back(static_cast<double>(small) / divisor);
  }
  if (lengths == Lengths::kRounded || lengths == Lengths::kRoundedZeros) return rounded;
  return exact;
}

}  // namespace

graph::EdgeList RandomGraph(std::mt19937& random, bool directed, Lengths lengths) {
  const VertexId n = 1 + Below(Below(4, random) == 0 ? 300 : 40, random);
  std::vector<VertexId> name(n);
  std::iota(name.begin(), name.end(), 0);
  std::shuffle(name.begin(), name.end(), random);
  graph::EdgeList graph{.vertex_count = n, .directed = directed};
  const auto add = [&](VertexId a, VertexId b) {
    if (Below(2, random) == 0) std::swap(a, b);
    const int copies = Below(12, random) == 0 ? 2 : 1;
    graph.edges.insert(graph.edges.end(), copies, {name[a], name[b]});
  };

  // A forest of chains, hubs or neither; then cycles among its first vertices.
  const std::uint32_t shape = Below(3, random);
  for (VertexId v = 1; v < n; ++v) {
    if (Below(15, random) == 0) continue;
    const VertexId near = Below(std::min(v, 3U), random);
    add(v, std::array{v - 1 - near, near, Below(v, random)}[shape]);
  }
  const VertexId dense = 1 + Below(n, random);
  for (std::uint32_t extra = Below(3 * dense, random); extra > 0; --extra) {
    const VertexId a = Below(dense, random);
    add(a, Below(dense, random));
  }
  graph.weights = RandomWeights(graph.edges.size(), lengths, random);
  return graph;
}

graph::EdgeList RandomHubs(std::mt19937& random, bool directed, Lengths lengths) {
  graph::EdgeList graph{.vertex_count = 40, .directed = directed};
  for (int i = 0; i < 700; ++i) {
    const VertexId hub = std::array<VertexId, 5>{0, 0, 0, 1, 2}[Below(5, random)];
    const VertexId other = 3 + Below(20, random) + 8 * hub;
    graph.edges.push_back(Below(3, random) == 0 ? graph::Edge{hub, other}
                                                : graph::Edge{other, hub});
  }
  graph.weights = RandomWeights(graph.edges.size(), lengths, random);
  return graph;
}

graph::EdgeList RandomGreatHubs(std::mt19937& random, bool directed, Lengths lengths) {
  constexpr VertexId kCount = 2400;
  graph::EdgeList graph{.vertex_count = kCount, .directed = directed};
  const auto join = [&](VertexId a, VertexId b, VertexId times) {
    for (; times > 0; --times)
      graph.edges.push_back(Below(2, random) == 0 ? graph::Edge{a, b} : graph::Edge{b, a});
  };
  for (VertexId v = 0; v < kCount; ++v) {
    join(0, v, Below(4, random));
    join(kCount / 2, v, Below(3, random));
    join(v, (v + Below(6, random)) % kCount, 1);
    join(v, (v + Below(6, random)) % kCount, Below(3, random));
  }
  graph.weights = RandomWeights(graph.edges.size(), lengths, random);
  return graph;
}

graph::EdgeList RandomTown(std::mt19937& random, VertexId side, bool directed, Lengths lengths) {
  graph::EdgeList town{.vertex_count = side * side, .directed = directed};
  for (graph::Edge street : Grid(side).edges) {
    if (Below(4, random) == 0) continue;
    if (Below(20, random) == 0) street.target = std::min(street.source + side + 1, side * side - 1);
    if (Below(2, random) == 0) std::swap(street.source, street.target);
    town.edges.insert(town.edges.end(), Below(30, random) == 0 ? 2 : 1, street);
    if (directed && Below(5, random) != 0) town.edges.push_back({street.target, street.source});
  }
  town.weights = RandomWeights(town.edges.size(), lengths, random);
  return town;
}

graph::EdgeList Grid(VertexId side) {
  graph::EdgeList graph{.vertex_count = side * side};
  for (VertexId v = 0; v < graph.vertex_count; ++v) {
    if (v % side + 1 < side) graph.edges.push_back({v, v + 1});
    if (v / side + 1 < side) graph.edges.push_back({v, v + side});
  }
  return graph;
}

graph::EdgeList Triangle(std::vector<double> weights) {
  return {.vertex_count = 3,
          .edges = {{0, 1}, {1, 2}, {0, 2}},
          .weights = graph::RoundedWeights{std::move(weights)}};
}

graph::EdgeList ChainOfBundles(VertexId links, int copies, bool directed) {
  graph::EdgeList graph{.vertex_count = links + 1, .directed = directed};
  for (VertexId v = 0; v < links; ++v) graph.edges.insert(graph.edges.end(), copies, {v, v + 1});
  return graph;
}

graph::LabeledGraph WithIds(graph::EdgeList graph) {
  graph::LabeledGraph labeled{.topology = std::move(graph)};
  for (VertexId v = 0; v < labeled.topology.vertex_count; ++v)
    labeled.ids.Append(fmt::format("v{}", v));
  return labeled;
}

std::string AsText(const graph::EdgeList& graph) {
  std::string text;
  for (EdgeId e = 0; e < graph.edge_count(); ++e) {
    text += fmt::format("v{} v{}", graph.edges[e].source, graph.edges[e].target);
    text += Match(
        graph.weights, [](std::monostate) { return std::string("\n"); },
        [e](const auto& weights) { return fmt::format(" {}\n", weights.values[e]); });
  }
  return text;
}

}  // namespace edgewise::test
