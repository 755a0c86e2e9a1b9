#include "tests/support/plain.h"

#include <algorithm>
#include <cmath>

#include "algorithms/run_alone.h"
#include "common/match.h"
#include "tests/support/definitions.h"

namespace edgewise::test {
namespace {

using algorithms::Settings;
using defined::Network;

void ZeroSomeWeights(graph::Weights& weights, std::mt19937& random) {
  Match(
      weights, [](std::monostate) {},
      [&](auto& some) {
        for (auto& value : some.values) value = random() % 4 == 0 ? 0 : value;
      });
}

// Joins the first vertex to all others, both ways and heavily, so that one eigenvalue stands out.
graph::EdgeList WithAHub(graph::EdgeList graph) {
  for (VertexId v = 0; v < graph.vertex_count; ++v)
    graph.edges.insert(graph.edges.end(), {{0, v}, {v, 0}});
  Match(
      graph.weights, [](std::monostate) {},
      [&](auto& some) {
        some.values.push_back(1);
        some.values.resize(graph.edges.size(), std::ranges::max(some.values));
      });
  return graph;
}

PlainTrial SearchTrial(bool by_hops, const graph::EdgeList& graph, std::mt19937& random) {
  const Network network(graph, !by_hops);
  const auto source = static_cast<VertexId>(random() % graph.vertex_count);
  const double unreached = by_hops ? std::nan("") : HUGE_VAL;
  Settings settings = {{{"source", Settings::VertexSet{source}}}};
  defined::Values distances = defined::Distances(network, source);
  if (random() % 3 == 0) {
    std::ranges::replace(distances, HUGE_VAL, unreached);
    return {graph, settings, distances};
  }
  const double radius = distances[random() % graph.vertex_count];
  settings.entries.insert(settings.entries.end(),
                          {{"predecessors", true}, {"radius", std::vector{radius}}});
  const bool is_rounded = !by_hops && graph::KindOf(graph.weights) == WeightKind::kRounded;
  return {graph, settings,
          defined::Tree(network, source, radius * (is_rounded ? 1 + 1e-10 : 1), unreached)};
}

PlainTrial SpectralTrial(const std::string& algorithm, const graph::EdgeList& graph) {
  const Network network(graph);
  Settings settings = {{{"tolerance", 1e-14}}};
  if (algorithm == "eigenvector") return {graph, settings, defined::Eigenvector(network)};
  if (algorithm == "hits") return {graph, settings, defined::Hits(network)};
  const double alpha = 0.9 / std::ranges::max(defined::Degrees(network));
  settings.entries.insert(settings.entries.end(),
                          {{"alpha", alpha}, {"beta", 3.0}, {"unnormalized", true}});
  return {graph, settings, defined::Katz(network, alpha, 3)};
}

PlainTrial JaccardTrial(const graph::EdgeList& graph, std::mt19937& random) {
  const Network network(graph);
  if (random() % 2 == 0) return {graph, {}, defined::Jaccard(network, graph.edges)};
  Settings::Rows pairs{{{}, {}}};
  defined::Values rows;
  for (int i = 0; i < 30; ++i) {
    for (std::vector<VertexId>& ends : pairs.vertices) {
      ends.push_back(static_cast<VertexId>(random() % graph.vertex_count));
      rows.push_back(ends.back());
    }
    rows.push_back(defined::Jaccard(network, {{pairs.vertices[0][i], pairs.vertices[1][i]}})[0]);
  }
  return {graph, {{{"pairs", pairs}}}, rows};
}

PlainTrial TrialOn(const std::string& algorithm, const graph::EdgeList& graph,
                   std::mt19937& random) {
  const Network network(graph);
  const auto small = static_cast<std::int64_t>(random() % 8);
  const Settings unweighted = {{{"unweighted", true}}};
  if (algorithm == "bfs" || algorithm == "sssp")
    return SearchTrial(algorithm == "bfs", graph, random);
  if (algorithm == "eigenvector" || algorithm == "katz" || algorithm == "hits")
    return SpectralTrial(algorithm, WithAHub(graph));
  if (algorithm == "jaccard") return JaccardTrial(graph, random);
  if (algorithm == "components") return {graph, {}, defined::Components(network)};
  if (algorithm == "strong-components") return {graph, {}, defined::StrongComponents(network)};
  if (algorithm == "core-number") return {graph, {}, defined::CoreNumbers(network)};
  if (algorithm == "triangles") return {graph, {}, defined::Triangles(network)};
  if (algorithm == "degree" && small < 2)
    return {graph, unweighted, defined::Degrees(Network(graph, false))};
  if (algorithm == "degree") return {graph, {}, defined::Degrees(network)};
  if (algorithm == "clustering" && (small < 4 || graph::KindOf(graph.weights) == WeightKind::kNone))
    return {graph, unweighted, defined::Clustering(network)};
  if (algorithm == "clustering") return {graph, {}, defined::WeightedClustering(network)};
  if (algorithm == "label-propagation")
    return {graph, {{{"iterations", small}}}, defined::Communities(network, small)};
  if (algorithm == "pagerank" && small == 7)
    return {graph, {{{"tolerance", 1e-14}}}, defined::PageRank(network, 0.85, 300)};
  if (algorithm == "pagerank") {
    return {
        graph, {{{"iterations", small}, {"damping", 0.7}}}, defined::PageRank(network, 0.7, small)};
  }
  const bool normalized = algorithm == "harmonic" && random() % 2 == 0;
  Settings settings = {{{"normalized", normalized}}};
  if (small > 4) settings.entries.push_back({"batch-width", small});
  return {graph, settings, defined::Centrality(network, algorithm == "harmonic", normalized)};
}

PlainTrial FittedTrialOn(const std::string& algorithm, const graph::EdgeList& graph,
                         std::mt19937& random) {
  PlainTrial trial = TrialOn(algorithm, graph, random);
  trial.settings = algorithms::Fitted(algorithm, trial.graph, trial.settings);
  return trial;
}

}  // namespace

graph::EdgeList NewTrialGraph(std::mt19937& random, std::uint32_t seed) {
  const auto make = random() % 8 == 0 ? RandomHubs : RandomGraph;
  graph::EdgeList graph = make(random, seed % 2 == 0, static_cast<Lengths>(seed / 2 % 4));
  if (random() % 3 == 0) ZeroSomeWeights(graph.weights, random);
  return graph;
}

PlainTrial NewPlainTrial(const std::string& algorithm, std::uint32_t seed) {
  std::mt19937 random(seed);
  return FittedTrialOn(algorithm, NewTrialGraph(random, seed), random);
}

PlainTrial NewHubTrial(const std::string& algorithm, std::uint32_t seed) {
  std::mt19937 random(seed);
  graph::EdgeList graph =
      RandomGreatHubs(random, seed % 2 == 0, static_cast<Lengths>(seed / 2 % 4));
  if (seed % 3 == 0) ZeroSomeWeights(graph.weights, random);
  return FittedTrialOn(algorithm, graph, random);
}

}  // namespace edgewise::test
