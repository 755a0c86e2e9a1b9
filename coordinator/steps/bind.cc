// From the steps that a client names to those that run. Only algorithms become steps of the plan:
// a subgraph is a rule that they carry, and the top of a table is a way to read it.
#include <algorithm>
#include <map>
#include <utility>

#include "algorithms/registry.h"
#include "common/errors.h"
#include "common/text.h"
#include "coordinator/steps/bound_job.h"
#include "coordinator/steps/check.h"

namespace edgewise {
namespace {

struct BoundGraph {
  std::shared_ptr<const GraphRecord> stored;
  std::shared_ptr<const Subgraph> subgraph;
};

// Recurses no deeper than there are steps.
class Binder {
 public:
  Binder(const Job& job, const GraphLookup& find_graph)
      : steps_(CheckJob(job)), find_graph_(find_graph) {}

  std::vector<BoundStep> TakeSteps() { return std::move(bound_); }

  RowsOfStep TableOf(const std::string& name) {
    if (tables_.contains(name)) return tables_.at(name);
    const Step& step = *steps_.at(name);
    if (const auto* const run = std::get_if<RunAlgorithm>(&step.action))
      return tables_[name] = {Run(name, *run, GraphOf(step.inputs.front()))};
    const RowsOfStep all = TableOf(step.inputs.front());
    const std::uint64_t count = std::get<TopRows>(step.action).count;
    return tables_[name] = {all.step, std::min(count, all.top.value_or(count))};
  }

 private:
  BoundGraph GraphOf(const std::string& name) {
    if (graphs_.contains(name)) return graphs_.at(name);
    const Step& step = *steps_.at(name);
    if (const auto* const stored = std::get_if<StoredGraph>(&step.action))
      return graphs_[name] = {find_graph_(stored->name)};
    const BoundGraph parent = GraphOf(step.inputs.front());
    return graphs_[name] = {parent.stored, std::make_shared<const Subgraph>(name, parent.subgraph,
                                                                            RuleOf(step, parent))};
  }

  SubgraphRule RuleOf(const Step& step, const BoundGraph& parent) {
    if (std::holds_alternative<LargestComponent>(step.action))
      return {
          SubgraphRule::LargestOf{Run("the components for " + step.name, {"components"}, parent)}};

    const auto* const induced = std::get_if<InducedSubgraph>(&step.action);
    const Choice choice =
        induced != nullptr ? induced->choice : std::get<FilterEdges>(step.action).choice;
    if (induced != nullptr && step.inputs.size() == 1) {
      return {FindVertices("the step " + Quoted(step.name), induced->vertices,
                           parent.stored->graph.ids),
              choice};
    }
    const RowsOfStep rows = TableOf(step.inputs.back());
    if (bound_[rows.step].graph != parent.stored) {
      Reject("the step {} takes a graph and a table that come from different stored graphs",
             Quoted(step.name));
    }
    return {rows, choice};
  }

  std::uint32_t Run(const std::string& name, const RunAlgorithm& run, const BoundGraph& graph) {
    const Algorithm& algorithm = FindAlgorithm(run.algorithm);
    const LabeledGraph& stored = graph.stored->graph;
    if (algorithm.weights == WeightUse::kStrengths && !stored.merged_repeat.empty()) {
      Reject(
          "{} repeats an earlier one, and {} takes weights as strengths.\n  If they add up, read "
          "the graph with --repeats sum. If one counts, with --repeats min or --repeats max.",
          stored.merged_repeat, algorithm.name);
    }
    try {
      if (algorithm.check_graph && !graph.subgraph) algorithm.check_graph(stored.topology);
    } catch (const EdgeError& error) {
      throw stored.Explain(error);
    }
    BoundStep step = BoundStep::Of(name, algorithm, graph.stored, graph.subgraph,
                                   ResolveOptions(algorithm.options, run.options, stored.ids,
                                                  KindOf(stored.topology.weights)));
    const auto same = std::ranges::find_if(bound_, [&](const BoundStep& other) {
      return other.algorithm == step.algorithm && other.graph == step.graph &&
             other.subgraph == step.subgraph && other.spec.settings == step.spec.settings;
    });
    const auto index = static_cast<std::uint32_t>(same - bound_.begin());
    if (same == bound_.end()) bound_.push_back(std::move(step));
    return index;
  }

  const StepsByName steps_;
  const GraphLookup& find_graph_;
  std::map<std::string, BoundGraph> graphs_;
  std::map<std::string, RowsOfStep> tables_;
  std::vector<BoundStep> bound_;
};

}  // namespace

BoundJob BindJob(const Job& job, const GraphLookup& find_graph) {
  Binder binder(job, find_graph);
  std::vector<JobOutput> outputs;
  for (const std::string& name : job.outputs) {
    if (std::ranges::count(outputs, name, &JobOutput::name) == 0)
      outputs.push_back({name, binder.TableOf(name)});
  }
  return {binder.TakeSteps(), std::move(outputs)};
}

}  // namespace edgewise
