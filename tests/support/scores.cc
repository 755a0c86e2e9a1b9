#include "tests/support/scores.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "algorithms/betweenness/reference.h"
#include "algorithms/registry.h"
#include "algorithms/run_alone.h"

namespace edgewise::test {

Tables TablesOf(const std::string& algorithm, const graph::EdgeList& graph,
                const algorithms::Settings& settings, device::Device& device) {
  return algorithms::RunAlone(algorithm, graph, settings, device);
}

std::vector<double> Scores(const std::string& algorithm, const graph::EdgeList& graph,
                           const algorithms::Settings& settings, device::Device& device) {
  return NumbersOf(TablesOf(algorithm, graph, settings, device).front());
}

std::vector<double> NumbersOf(const Columns& columns) {
  return PlainView({{columns.front()}}).columns.front().numbers();
}

std::vector<double> CellsOf(const Columns& columns) {
  std::vector<double> cells;
  for (std::size_t row = 0; row < columns.front().size(); ++row) {
    for (const TypedColumn& column : columns) cells.push_back(NumberAt(column, row));
  }
  return cells;
}

std::vector<double> Cells(const std::string& algorithm, const graph::EdgeList& graph,
                          const algorithms::Settings& settings, device::Device& device) {
  return CellsOf(TablesOf(algorithm, graph, settings, device).front());
}

std::unique_ptr<algorithms::Query> QueryOf(const std::string& algorithm,
                                           const graph::EdgeList& graph,
                                           const algorithms::Settings& settings) {
  static const std::shared_ptr<device::Device> cpu = device::OpenCpu();
  return algorithms::AskAlone(algorithms::FindAlgorithm(algorithm), graph, settings, *cpu);
}

std::uint32_t TaskCountOf(const std::string& algorithm, const graph::EdgeList& graph,
                          const algorithms::Settings& settings) {
  const GraphInfo info{.vertices = graph.vertex_count, .edges = graph.edge_count()};
  return algorithms::FindAlgorithm(algorithm).estimate(info, settings).task_count;
}

std::vector<double> ReferenceEdgeScores(const graph::EdgeList& graph) {
  std::vector<VertexId> all(graph.vertex_count);
  std::iota(all.begin(), all.end(), 0);
  std::vector<double> scores = algorithms::betweenness::ReferenceSums(
      graph, all, algorithms::betweenness::Credit::kEdges, 1e-10);
  for (double& score : scores) score /= graph.directed ? 1 : 2;
  return scores;
}

testing::AssertionResult AreNear(std::span<const double> actual, std::span<const double> expected,
                                 double tolerance, double floor) {
  if (actual.size() != expected.size())
    return testing::AssertionFailure() << actual.size() << " rows, not " << expected.size();
  for (std::size_t row = 0; row < actual.size(); ++row) {
    if (actual[row] == expected[row] || (std::isnan(actual[row]) && std::isnan(expected[row])))
      continue;
    // Written so that any other NaN or infinity fails.
    if (!(std::abs(actual[row] - expected[row]) / std::max(floor, expected[row]) <= tolerance)) {
      return testing::AssertionFailure()
             << fmt::format("row {} is {}, not {}", row, actual[row], expected[row]);
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace edgewise::test
