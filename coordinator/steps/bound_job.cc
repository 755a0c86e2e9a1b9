#include "coordinator/steps/bound_job.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "common/text.h"

namespace edgewise::coordinator {
namespace {

bool AreEqual(const graph::LabeledGraph& a, const graph::LabeledGraph& b) {
  return a.topology == b.topology &&
         std::ranges::all_of(std::views::iota(VertexId{0}, a.ids.size()),
                             [&](VertexId v) { return a.ids[v] == b.ids[v]; });
}

}  // namespace

std::vector<algorithms::TableSpec> BoundStep::TableSpecs() const {
  return algorithm->tables_for ? algorithm->tables_for(*settings) : algorithm->tables;
}

std::shared_ptr<const graph::Selection> BoundStep::Select(const StepResults& results) const {
  return subgraph ? subgraph->Select(results) : nullptr;
}

std::shared_ptr<const StepResult> BoundStep::ResultWith(Tables tables,
                                                        const StepResults& results) const {
  StepResult result{TableSpecs(), std::make_shared<const Tables>(std::move(tables)), graph,
                    Select(results)};
  result.CheckFit();
  return std::make_shared<const StepResult>(std::move(result));
}

std::vector<std::shared_ptr<const GraphRecord>> BoundJob::Graphs() const {
  std::vector<std::shared_ptr<const GraphRecord>> graphs;
  graphs.reserve(steps.size() + subgraphs.size());
  for (const BoundStep& step : steps) graphs.push_back(step.graph);
  for (const auto& subgraph : subgraphs) graphs.push_back(subgraph->stored());
  return graphs;
}

void BoundJob::SelectSubgraphs(const StepResults& results) const {
  for (const auto& subgraph : subgraphs) {
    if (!subgraph->Info() && subgraph->CanSelect(results)) subgraph->Select(results);
  }
}

std::string BoundJob::Describe() const {
  const auto name_of = [](const GraphRecord& graph) {
    return graph.is_temporary() ? "an unnamed graph" : graph.info.name;
  };
  if (outputs.empty()) return "part of " + name_of(*subgraphs.back()->stored());
  const BoundStep& first = steps[outputs.front().rows.step];
  return fmt::format(
      "{} of {}{}{}", first.algorithm->name, first.subgraph ? "part of " : "",
      name_of(*first.graph),
      outputs.size() > 1 ? " and " + Counted(outputs.size() - 1, "more output") : "");
}

bool AskTheSame(const BoundJob& a, const BoundJob& b) {
  const auto steps_are_alike = [](const BoundStep& x, const BoundStep& y) {
    return x.algorithm == y.algorithm && Pack(*x.settings) == Pack(*y.settings) &&
           AreMadeAlike(x.subgraph.get(), y.subgraph.get());
  };
  const auto subgraphs_are_alike = [](const auto& x, const auto& y) {
    return AreMadeAlike(x.get(), y.get());
  };
  const auto graphs_are_equal = [](const auto& x, const auto& y) {
    return x == y || AreEqual(*x->graph, *y->graph);
  };
  return a.outputs == b.outputs && std::ranges::equal(a.steps, b.steps, steps_are_alike) &&
         std::ranges::is_permutation(a.subgraphs, b.subgraphs, subgraphs_are_alike) &&
         std::ranges::equal(a.Graphs(), b.Graphs(), graphs_are_equal);
}

}  // namespace edgewise::coordinator
