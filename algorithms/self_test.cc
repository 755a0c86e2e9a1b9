#include "algorithms/self_test.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "algorithms/registry.h"
#include "algorithms/run_alone.h"
#include "common/errors.h"

namespace edgewise::algorithms {
namespace {

constexpr double kTolerance = 1e-12;

// A ring with chords and a tree. Vertex 0 is a hub, by parallel edges.
EdgeList Wheel(bool directed) {
  constexpr VertexId kRim = 12;
  EdgeList graph{.vertex_count = kRim + 2, .directed = directed, .edges = {{3, kRim + 1}}};
  for (VertexId v = 1; v <= kRim; ++v) {
    graph.edges.push_back({v, v % kRim + 1});
    if (v % 3 == 0) graph.edges.insert(graph.edges.end(), 40, {0, v});
    if (v % 4 == 1) graph.edges.push_back({v, 0});
  }
  return graph;
}

// Of three sizes, so that many paths tie.
template <typename Kind>
EdgeList Weighted(EdgeList graph, auto unit, EdgeId least = 1) {
  Kind weights;
  for (EdgeId edge = 0; edge < graph.edge_count(); ++edge)
    weights.values.push_back(unit * (least + edge % 3));
  graph.weights = std::move(weights);
  return graph;
}

bool Agree(double found, double right) {
  if (!std::isfinite(right)) return found == right || (std::isnan(found) && std::isnan(right));
  return std::abs(found - right) <= kTolerance * std::max(1.0, right);
}

void ExpectColumn(std::string_view what, const TypedColumn& found, const TypedColumn& right) {
  if (found.size() != right.size())
    Fail(ErrorCode::kInternal, "{} has {} rows instead of {}", what, found.size(), right.size());
  if (std::holds_alternative<Strings>(right.values)) return;  // No device computes text.
  for (std::size_t row = 0; row < right.size(); ++row) {
    if (Agree(NumberAt(found, row), NumberAt(right, row))) continue;
    Fail(ErrorCode::kInternal, "row {} of {} came out as {} instead of {}", row, what,
         NumberAt(found, row), NumberAt(right, row));
  }
}

}  // namespace

void CompareWithCpu(std::string_view name, const TestGraph& test, const Settings& settings,
                    Device& device) {
  const Settings fitted = Fitted(name, test.graph, settings);
  ExpectValues(fmt::format("the {} of {}", name, test.name),
               RunAlone(name, test.graph, fitted, device),
               RunAlone(name, test.graph, fitted, *device::OpenCpu()));
}

void CompareWithCpu(std::string_view name, Settings settings, Device& device) {
  const Algorithm& algorithm = FindAlgorithm(name);
  for (const OptionSpec& option : algorithm.options) {
    if (option.type == OptionType::kVertex)
      settings.entries.push_back({std::string(option.name), Settings::VertexSet{1}});
  }
  const std::vector<TestGraph> graphs = TestGraphs();
  for (const TestGraph& test : {graphs.front(), graphs.back()})
    CompareWithCpu(name, test, settings, device);
}

void SelfTest(Device& device) {
  for (const Algorithm& algorithm : Algorithms())
    algorithm.self_test ? algorithm.self_test(device) : CompareWithCpu(algorithm.name, {}, device);
}

std::vector<TestGraph> TestGraphs() {
  return {
      {"a graph without weights", Wheel(false)},
      {"a graph with small weights", Weighted<graph::ExactWeights>(Wheel(true), std::int64_t{1})},
      {"a graph with large weights",
       Weighted<graph::ExactWeights>(Wheel(false), std::int64_t{1} << 40U)},
      {"a graph with weights of 0", Weighted<graph::RoundedWeights>(Wheel(false), 1.0 / 3, 0)},
      {"a graph with rounded weights", Weighted<graph::RoundedWeights>(Wheel(true), 1.0 / 3)}};
}

void ExpectValues(std::string_view what, const Tables& found, const Tables& right) {
  for (std::size_t table = 0; table < right.size(); ++table) {
    for (std::size_t i = 0; i < right[table].size(); ++i)
      ExpectColumn(what, found.at(table).at(i), right[table][i]);
  }
}

}  // namespace edgewise::algorithms
