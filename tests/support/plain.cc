#include "tests/support/plain.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <set>

#include "common/match.h"

namespace edgewise::test {
namespace {

using Values = std::vector<double>;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

struct Arc {
  VertexId from;
  VertexId to;
  double weight;
};

struct Network {
  explicit Network(const graph::EdgeList& graph) : n(graph.vertex_count), directed(graph.directed) {
    for (std::size_t i = 0; const graph::Edge edge : graph.edges) {
      const double weight = Match(
          graph.weights, [](std::monostate) { return 1.0; },
          [&](const auto& weights) { return static_cast<double>(weights.values[i++]); });
      arcs.push_back({edge.source, edge.target, weight});
      if (!directed && !edge.is_loop()) arcs.push_back({edge.target, edge.source, weight});
    }
  }

  VertexId n;
  bool directed;
  std::vector<Arc> arcs;
};

// Bellman and Ford.
Values Distances(const Network& network, VertexId source) {
  Values distance(network.n, kInfinity);
  distance[source] = 0;
  for (Values before; before != distance;) {
    before = distance;
    for (const Arc& arc : network.arcs)
      distance[arc.to] = std::min(distance[arc.to], distance[arc.from] + arc.weight);
  }
  return distance;
}

Values Depths(Network network, VertexId source) {
  for (Arc& arc : network.arcs) arc.weight = 1;
  Values depth = Distances(network, source);
  std::ranges::replace(depth, kInfinity, std::nan(""));
  return depth;
}

Values PageRank(const Network& network, double damping, std::int64_t iterations) {
  Values out(network.n);
  for (const Arc& arc : network.arcs) out[arc.from] += arc.weight;
  Values rank(network.n, 1.0 / network.n);
  for (; iterations > 0; --iterations) {
    double of_sinks = 0;
    for (VertexId v = 0; v < network.n; ++v) of_sinks += out[v] == 0 ? rank[v] : 0;
    Values next(network.n, (1 - damping + damping * of_sinks) / network.n);
    for (const Arc& arc : network.arcs) {
      if (arc.weight > 0) next[arc.to] += damping * rank[arc.from] * arc.weight / out[arc.from];
    }
    rank = next;
  }
  return rank;
}

Values Components(Network network) {
  for (const Arc& arc : std::vector(network.arcs)) network.arcs.push_back({arc.to, arc.from, 1});
  Values component(network.n, -1);
  for (VertexId first = 0, count = 0; first < network.n; ++first) {
    if (component[first] >= 0) continue;
    const Values distance = Distances(network, first);
    for (VertexId v = 0; v < network.n; ++v) {
      if (distance[v] < kInfinity) component[v] = count;
    }
    ++count;
  }
  return component;
}

Values Communities(const Network& network, std::int64_t iterations) {
  Values label(network.n);
  std::iota(label.begin(), label.end(), 0);
  for (; iterations > 0; --iterations) {
    std::vector<std::map<double, int>> votes(network.n);
    for (const Arc& arc : network.arcs) {
      if (arc.from == arc.to) continue;
      ++votes[arc.to][label[arc.from]];
      if (network.directed) ++votes[arc.from][label[arc.to]];
    }
    for (VertexId v = 0; v < network.n; ++v) {
      const auto most =
          std::ranges::max_element(votes[v], {}, [](auto vote) { return vote.second; });
      if (most != votes[v].end()) label[v] = most->first;
    }
  }
  return label;
}

Values Clustering(const Network& network) {
  std::vector<std::set<VertexId>> near(network.n);
  std::set<std::pair<VertexId, VertexId>> joined;
  for (const Arc& arc : network.arcs) {
    if (arc.from == arc.to) continue;
    near[arc.from].insert(arc.to);
    near[arc.to].insert(arc.from);
    joined.emplace(arc.from, arc.to);
  }
  Values shares;
  for (const std::set<VertexId>& others : near) {
    const auto among = std::ranges::count_if(joined, [&](auto arc) {
      return others.contains(arc.first) && others.contains(arc.second);
    });
    const auto degree = static_cast<double>(others.size());
    shares.push_back(degree < 2 ? 0 : static_cast<double>(among) / (degree * (degree - 1)));
  }
  return shares;
}

Values Centrality(Network network, bool is_harmonic, bool normalized) {
  for (Arc& arc : network.arcs) std::swap(arc.from, arc.to);
  const double others = network.n - 1;
  Values scores;
  for (VertexId v = 0; v < network.n; ++v) {
    double reached = -1;
    double sum = 0;
    for (const double distance : Distances(network, v)) {
      if (distance == kInfinity) continue;
      ++reached;
      if (distance > 0) sum += is_harmonic ? 1 / distance : distance;
    }
    if (sum > 0)
      sum = is_harmonic ? sum / (normalized ? others : 1) : reached / sum * reached / others;
    scores.push_back(sum);
  }
  return scores;
}

void ZeroSomeWeights(graph::Weights& weights, std::mt19937& random) {
  Match(
      weights, [](std::monostate) {},
      [&](auto& some) {
        for (auto& value : some.values) value = random() % 4 == 0 ? 0 : value;
      });
}

}  // namespace

PlainTrial NewPlainTrial(const std::string& algorithm, std::uint32_t seed) {
  std::mt19937 random(seed);
  const auto make = random() % 8 == 0 ? RandomHubs : RandomGraph;
  graph::EdgeList graph = make(random, seed % 2 == 0, static_cast<Lengths>(seed / 2 % 4));
  if (random() % 3 == 0) ZeroSomeWeights(graph.weights, random);
  const Network network(graph);
  const auto source = static_cast<VertexId>(random() % graph.vertex_count);
  const auto small = static_cast<std::int64_t>(random() % 8);

  const algorithms::Settings from = {{{"source", algorithms::Settings::VertexSet{source}}}};
  if (algorithm == "bfs") return {graph, from, Depths(network, source)};
  if (algorithm == "sssp") return {graph, from, Distances(network, source)};
  if (algorithm == "components") return {graph, {}, Components(network)};
  if (algorithm == "clustering") return {graph, {}, Clustering(network)};
  if (algorithm == "label-propagation")
    return {graph, {{{"iterations", small}}}, Communities(network, small)};
  if (algorithm == "pagerank" && small == 7)
    return {graph, {{{"tolerance", 1e-14}}}, PageRank(network, 0.85, 300)};
  if (algorithm == "pagerank")
    return {graph, {{{"iterations", small}, {"damping", 0.7}}}, PageRank(network, 0.7, small)};
  const bool normalized = algorithm == "harmonic" && random() % 2 == 0;
  algorithms::Settings settings = {{{"normalized", normalized}}};
  if (small > 4) settings.entries.push_back({"batch-width", small});
  return {graph, settings, Centrality(network, algorithm == "harmonic", normalized)};
}

}  // namespace edgewise::test
