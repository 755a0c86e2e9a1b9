#include "algorithms/registry.h"

#include <algorithm>

#include "algorithms/betweenness/betweenness.h"
#include "algorithms/closeness/closeness.h"
#include "algorithms/clustering/clustering.h"
#include "algorithms/components/components.h"
#include "algorithms/core_number/core_number.h"
#include "algorithms/degree/degree.h"
#include "algorithms/distances/distances.h"
#include "algorithms/eigenvector/eigenvector.h"
#include "algorithms/estimates/estimates.h"
#include "algorithms/girvan_newman/girvan_newman.h"
#include "algorithms/hits/hits.h"
#include "algorithms/jaccard/jaccard.h"
#include "algorithms/katz/katz.h"
#include "algorithms/label_propagation/label_propagation.h"
#include "algorithms/leiden/leiden.h"
#include "algorithms/pagerank/pagerank.h"
#include "algorithms/strong_components/strong_components.h"
#include "algorithms/system.h"
#include "algorithms/triangles/triangles.h"
#include "algorithms/vitality/vitality.h"
#include "common/errors.h"
#include "common/text.h"

namespace edgewise::algorithms {
namespace {

template <typename System>
std::vector<Algorithm> Declare(System system) {
  std::vector<Algorithm> algorithms = {
      estimates::WithEstimates(betweenness::EdgeBetweenness()),
      estimates::WithEstimates(betweenness::VertexBetweenness()),
      vitality::EdgeVitality(),
      closeness::Closeness(),
      closeness::Harmonic(),
      closeness::Reach(),
      distances::Bfs(system),
      distances::Sssp(system),
      pagerank::PageRank(system),
      components::Components(system),
      strong_components::StrongComponents(system),
      leiden::Leiden(system),
      girvan_newman::GirvanNewman(),
      label_propagation::LabelPropagation(system),
      degree::Degree(system),
      core_number::CoreNumber(system),
      triangles::Triangles(system),
      clustering::Clustering(system),
      jaccard::Jaccard(system),
      eigenvector::Eigenvector(system),
      katz::Katz(system),
      hits::Hits(system),
  };
  std::ranges::move(MoreAlgorithms(), std::back_inserter(algorithms));
  for (Algorithm& algorithm : algorithms) algorithm.options.push_back(kWithout);
  return algorithms;
}

template <typename System>
std::span<const Algorithm> AlgorithmsFor(System system) {
  static const std::vector<Algorithm> algorithms = Declare(system);
  return algorithms;
}

const Algorithm& FindAmong(std::span<const Algorithm> all, std::string_view name) {
  const auto found = std::ranges::find(all, name, &Algorithm::name);
  if (found != all.end()) return *found;
  std::string known;
  for (const Algorithm& algorithm : all) known += (known.empty() ? "" : ", ") + algorithm.name;
  Reject("there is no algorithm {}; choose from {}", Quoted(name), known);
}

const Algorithm& FindStageAmong(std::span<const Algorithm> all, std::string_view name) {
  const Algorithm& owner = FindAmong(all, name.substr(0, name.find('/')));
  return owner.name == name ? owner : FindAmong(owner.parts, name);
}

}  // namespace

[[gnu::weak]] std::vector<Algorithm> MoreAlgorithms() { return {}; }

std::span<const Algorithm> Algorithms() { return AlgorithmsFor(OnHost()); }

const Algorithm& FindAlgorithm(std::string_view name) { return FindAmong(Algorithms(), name); }

const Algorithm& FindStage(std::string_view name) { return FindStageAmong(Algorithms(), name); }

const Algorithm& FindStage(std::string_view name, const Device& device) {
  return FindStageAmong(WithSystemOf(device, [](auto system) { return AlgorithmsFor(system); }),
                        name);
}

}  // namespace edgewise::algorithms
