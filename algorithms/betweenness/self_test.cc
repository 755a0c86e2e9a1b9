#include "algorithms/betweenness/self_test.h"

#include "algorithms/betweenness/reference.h"
#include "algorithms/betweenness/request.h"
#include "algorithms/run_alone.h"
#include "algorithms/self_test.h"
#include "algorithms/travel/self_test.h"

namespace edgewise::algorithms::betweenness {
namespace {

// With 8^610 paths from end to end, which is more than doubles can count.
EdgeList Chain() {
  constexpr VertexId kLinks = 610;
  EdgeList graph{.vertex_count = kLinks + 1, .directed = true};
  for (VertexId v = 0; v < kLinks; ++v) graph.edges.insert(graph.edges.end(), 8, {v, v + 1});
  return graph;
}

}  // namespace

void SelfTest(std::string_view algorithm, RowKind rows, Device& device) {
  const auto check = [&](const TestGraph& test, const Settings::VertexSet& sources) {
    const Settings settings{{{"sources", sources}, {"batch-width", std::int64_t{4}}}};
    const Request request(rows, test.graph.vertex_count, settings);
    std::vector<double> right =
        ReferenceSums(test.graph, sources, request.credit(), request.tie_tolerance());
    for (double& sum : right) sum /= test.graph.directed ? 1 : 2;
    ExpectValues(test.name, RunAlone(algorithm, test.graph, settings, device), {{{right}}});
  };
  for (const TestGraph& test : TestGraphs()) check(test, {0, 1, 2, 7, 8, 13});
  check({"a graph with very many paths", Chain()}, {0});
  travel::SelfTest(algorithm, device);
}

}  // namespace edgewise::algorithms::betweenness
