#include "tests/support/trials.h"

#include <algorithm>
#include <array>

#include "algorithms/betweenness/reference.h"
#include "algorithms/betweenness/request.h"

namespace edgewise::test {

using algorithms::betweenness::Credit;

Trial RandomTrial(std::uint32_t seed, TrialKind kind) {
  const auto [directed, lengths, credit] = kind;
  std::mt19937 random(seed);
  return RandomTrialOn(RandomGraph(random, directed, lengths), credit, random);
}

Trial RandomTrialOn(const graph::EdgeList& graph, Credit credit, std::mt19937& random) {
  const auto seed = static_cast<std::uint32_t>(random());
  Trial trial{graph, credit == Credit::kEdges ? "edge-betweenness" : "betweenness", credit};
  const auto set = [&](const char* name, const auto& value) {
    trial.settings.entries.push_back({name, value});
  };
  const VertexId n = trial.graph.vertex_count;
  if (credit == Credit::kAllVertices) set("endpoints", true);
  if (random() % 4 != 0)
    set("batch-width", std::array<std::int64_t, 6>{1, 5, 8, 19, 32, 32}[random() % 6]);

  const auto choice = random() % 3;
  if (choice == 0) {
    algorithms::Settings::VertexSet sources;
    for (VertexId v = 0; v < n; ++v) {
      if (v == seed % n || random() % 3 == 0) sources.push_back(v);
    }
    set("sources", sources);
    return trial;
  }
  if (choice == 1) {
    set("samples", static_cast<std::int64_t>(1 + random() % (n + 2)));
    set("seed", std::int64_t{seed});
  }
  if (random() % 2 == 0) set("normalized", true);
  return trial;
}

std::vector<double> Expected(const Trial& trial) {
  const Credit credit = trial.credit;
  const std::vector<VertexId> sources =
      algorithms::betweenness::Request({}, trial.graph.vertex_count, trial.settings)
          .ChooseSources();
  std::vector<double> scores =
      algorithms::betweenness::ReferenceSums(trial.graph, sources, credit, 1e-10);
  const double n = trial.graph.vertex_count;
  const auto k = static_cast<double>(sources.size());
  const double c = trial.graph.directed ? 1 : 2;
  const auto over = [](double a, double b) { return b == 0 ? 0 : a / b; };
  const bool normalized = trial.settings.Find<bool>("normalized") != nullptr;
  for (std::size_t row = 0; row < scores.size(); ++row) {
    double& r = scores[row];
    const double j = std::ranges::count(sources, row) > 0 ? k - 1 : k;
    if (trial.settings.Find<algorithms::Settings::VertexSet>("sources") != nullptr) {
      r /= c;
    } else if (credit == Credit::kInnerVertices) {
      r = normalized ? over(r, j * (n - 2)) : over(r * (n - 1), j * c);
    } else {
      r = normalized ? over(r, k * (n - 1)) : over(r * n, k * c);
    }
  }
  return scores;
}

std::string NameOfKind(const testing::TestParamInfo<TrialKind>& info) {
  const auto [directed, lengths, credit] = info.param;
  return std::string(directed ? "Directed" : "Undirected") +
         std::array{"Hops", "Small", "Huge", "Rounded", "Varied", "Zeros", "RoundedZeros"}
             [static_cast<int>(lengths)] +
         std::array{"Edges", "Vertices", "Endpoints"}[static_cast<int>(credit)];
}

}  // namespace edgewise::test
