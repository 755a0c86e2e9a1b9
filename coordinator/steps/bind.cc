// From the steps that a client names to those that run. Only algorithms become steps of the plan:
// a subgraph is a rule that they carry, and the top of a table is a way to read it.
#include <algorithm>
#include <map>
#include <utility>

#include "algorithms/registry.h"
#include "algorithms/travel/options.h"
#include "common/errors.h"
#include "common/text.h"
#include "coordinator/steps/bound_job.h"
#include "coordinator/steps/check.h"
#include "graph/partition.h"

namespace edgewise::coordinator {
namespace {

struct BoundGraph {
  std::shared_ptr<const GraphRecord> stored;
  std::shared_ptr<const Subgraph> subgraph;
};

// The zones that a graph's file has named join those that the user lists.
void AddZones(const algorithms::Algorithm& algorithm, std::span<const VertexId> zones,
              algorithms::Settings& settings) {
  const algorithms::OptionSpec& option = algorithms::travel::kNoThrough;
  if (zones.empty() ||
      std::ranges::count(algorithm.options, option.name, &algorithms::OptionSpec::name) == 0)
    return;
  algorithms::Settings::VertexSet all;
  std::ranges::set_union(settings.TakeNumbers(option), zones, std::back_inserter(all));
  settings.entries.push_back({std::string(option.name), std::move(all)});
}

// Recurses no deeper than there are steps.
class Binder {
 public:
  Binder(const Job& job, const GraphLookup& find_graph)
      : steps_(CheckJob(job)), find_graph_(find_graph) {}

  BoundJob Bind(const Job& job) && {
    for (const std::string& name : job.outputs) {
      if (std::ranges::count(bound_.outputs, name, &JobOutput::name) == 0)
        bound_.outputs.push_back({name, TableOf(name)});
    }
    for (const std::string& name : job.graphs) GraphOf(name);
    // A top that is no output is one that will be read later, and had better be refused now.
    for (const Step& step : job.steps) {
      if (std::holds_alternative<TopRows>(step.action) && tables_.contains(step.inputs.front()))
        TableOf(step.name);
    }
    bound_.SelectSubgraphs(StepResults(bound_.steps.size()));
    return std::move(bound_);
  }

 private:
  RowsOfStep TableOf(const std::string& name) {
    if (tables_.contains(name)) return tables_.at(name);
    const Step& step = *steps_.at(name);
    if (const auto* const run = std::get_if<RunAlgorithm>(&step.action))
      return tables_[name] = {Run(name, *run, GraphOf(step.inputs.front()))};

    RowsOfStep rows = TableOf(step.inputs.front());
    if (const auto* const top = std::get_if<TopRows>(&step.action)) {
      // Only now are the columns known that depend on the graph.
      const algorithms::TableSpec spec = bound_.steps[rows.step].TableSpecs().at(rows.table);
      FindScores(spec, top->by, "the top rows");
      if (rows.tops.empty()) spec.CheckTop(top->count);
      rows.tops.push_back(*top);
    } else {
      rows.table =
          FindTable(*bound_.steps[rows.step].algorithm, std::get<PickTable>(step.action).name);
    }
    return tables_[name] = rows;
  }

  BoundGraph GraphOf(const std::string& name) {
    if (graphs_.contains(name)) return graphs_.at(name);
    const Step& step = *steps_.at(name);
    if (const auto* const stored = std::get_if<StoredGraph>(&step.action))
      return graphs_[name] = {find_graph_(stored->name)};
    const BoundGraph parent = GraphOf(step.inputs.front());
    return graphs_[name] = PartOf(parent, name, RuleOf(step, parent));
  }

  BoundGraph PartOf(const BoundGraph& parent, const std::string& name, SubgraphRule rule) {
    bound_.subgraphs.push_back(
        std::make_shared<const Subgraph>(name, parent.stored, parent.subgraph, std::move(rule)));
    return {parent.stored, bound_.subgraphs.back()};
  }

  // Steps that close the same edges share a subgraph, and so what is prepared of it.
  BoundGraph Without(algorithms::Settings::EdgeSet closed, const BoundGraph& parent,
                     const std::string& step) {
    const SubgraphRule rule{SubgraphRule::ListedEdges{std::move(closed)}, {.invert = true}};
    for (const std::shared_ptr<const Subgraph>& other : bound_.subgraphs) {
      if (other->stored() == parent.stored && other->parent() == parent.subgraph.get() &&
          other->rule() == rule)
        return {parent.stored, other};
    }
    std::string name = "the graph of " + step;
    while (steps_.contains(name) || graphs_.contains(name)) name += '\'';
    return graphs_[name] = PartOf(parent, name, rule);
  }

  SubgraphRule RuleOf(const Step& step, const BoundGraph& parent) {
    if (std::holds_alternative<LargestComponent>(step.action))
      return {
          SubgraphRule::LargestOf{Run("the components for " + step.name, {"components"}, parent)}};

    const auto* const induced = std::get_if<InducedSubgraph>(&step.action);
    const Choice choice =
        induced != nullptr ? induced->choice : std::get<FilterEdges>(step.action).choice;
    if (induced != nullptr && step.inputs.size() == 1) {
      return {algorithms::FindVertices("the step " + Quoted(step.name), induced->vertices,
                                       parent.stored->Open()->graph.ids),
              choice};
    }
    const RowsOfStep rows = TableOf(step.inputs.back());
    if (bound_.steps[rows.step].graph->Root() != parent.stored->Root()) {
      Reject("the step {} takes a graph and a table that come from different stored graphs",
             Quoted(step.name));
    }
    return {rows, choice};
  }

  std::optional<std::uint64_t> TopOf(const std::string& table) const {
    std::optional<std::uint64_t> most;
    for (const auto& [name, step] : steps_) {
      const auto* const top = std::get_if<TopRows>(&step->action);
      if (top != nullptr && step->inputs.front() == table)
        most = std::max(most.value_or(0), top->count);
    }
    return most;
  }

  std::uint32_t Run(const std::string& name, const RunAlgorithm& run, BoundGraph graph) {
    const algorithms::Algorithm& algorithm = algorithms::FindAlgorithm(run.algorithm);
    const std::shared_ptr<const GraphContent> content = graph.stored->Open();
    const graph::FrozenGraph& stored = content->graph;
    if (algorithm.weights == algorithms::WeightUse::kStrengths && !stored.merged_repeat.empty() &&
        !algorithms::IsSet(run.options, algorithms::kUnweighted.name)) {
      Reject(
          "{} repeats an earlier one, and {} takes weights as strengths.\n  If they add up, read "
          "the graph with --repeats sum. If one counts, with --repeats min or --repeats max.",
          stored.merged_repeat, algorithm.name);
    }
    const auto settings = std::make_shared<algorithms::Settings>(
        algorithms::ResolveOptions(algorithm.options, run.options, stored));
    AddZones(algorithm, stored.zones, *settings);
    if (settings->Has(algorithms::kWithout))
      graph = Without(settings->TakeNumbers(algorithms::kWithout), graph, name);
    if (algorithm.fit) algorithm.fit({graph.stored->info, TopOf(name)}, *settings);
    algorithm.estimate(graph.stored->info, *settings);  // It refuses settings that make no sense.

    std::vector<BoundStep>& steps = bound_.steps;
    const auto same = std::ranges::find_if(steps, [&](const BoundStep& other) {
      return other.algorithm == &algorithm && other.graph == graph.stored &&
             other.subgraph == graph.subgraph && Pack(*other.settings) == Pack(*settings);
    });
    const auto index = static_cast<std::uint32_t>(same - steps.begin());
    if (same == steps.end())
      steps.push_back({name, &algorithm, graph.stored, graph.subgraph, settings});
    return index;
  }

  const StepsByName steps_;
  const GraphLookup& find_graph_;
  std::map<std::string, BoundGraph> graphs_;
  std::map<std::string, RowsOfStep> tables_;
  BoundJob bound_;
};

}  // namespace

BoundJob BindJob(const Job& job, const GraphLookup& find_graph) {
  return Binder(job, find_graph).Bind(job);
}

}  // namespace edgewise::coordinator
