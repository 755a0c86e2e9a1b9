#include "algorithms/registry.h"

#include <algorithm>

#include "algorithms/betweenness/betweenness.h"
#include "algorithms/closeness/closeness.h"
#include "algorithms/clustering/clustering.h"
#include "algorithms/components/components.h"
#include "algorithms/distances/distances.h"
#include "algorithms/label_propagation/label_propagation.h"
#include "algorithms/pagerank/pagerank.h"
#include "common/errors.h"
#include "common/text.h"

namespace edgewise {
namespace {

template <typename System>
std::span<const Algorithm> AlgorithmsFor(System system) {
  static const std::vector<Algorithm> algorithms = {
      EdgeBetweenness(),
      VertexBetweenness(),
      Closeness(),
      Harmonic(),
      distances::Bfs(system),
      distances::Sssp(system),
      pagerank::PageRank(system),
      components::Components(system),
      label_propagation::LabelPropagation(system),
      clustering::Clustering(system),
  };
  return algorithms;
}

const Algorithm& FindAmong(std::span<const Algorithm> all, std::string_view name) {
  const auto found = std::ranges::find(all, name, &Algorithm::name);
  if (found != all.end()) return *found;
  std::string known;
  for (const Algorithm& algorithm : all) known += (known.empty() ? "" : ", ") + algorithm.name;
  Reject("there is no algorithm {}; choose from {}", Quoted(name), known);
}

}  // namespace

std::span<const Algorithm> Algorithms() { return AlgorithmsFor(OnHost()); }

const Algorithm& FindAlgorithm(std::string_view name) { return FindAmong(Algorithms(), name); }

const Algorithm& FindAlgorithm(std::string_view name, const Device& device) {
  return FindAmong(WithSystemOf(device, [](auto system) { return AlgorithmsFor(system); }), name);
}

}  // namespace edgewise
