#include "coordinator/steps/check.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "algorithms/registry.h"
#include "common/errors.h"
#include "common/match.h"
#include "common/text.h"
#include "coordinator/steps/result_table.h"

namespace edgewise::coordinator {
namespace {

constexpr std::size_t kMaxSteps = 1000;

// What a step makes: a table of this algorithm, or without one, a graph.
struct Type {
  const algorithms::Algorithm* algorithm = nullptr;
  const Options* options = nullptr;
  std::uint32_t table = 0;

  bool is_graph() const { return algorithm == nullptr; }
  const algorithms::TableSpec& spec() const { return algorithm->tables[table]; }
};

// Columns depend on numbers and flags, and on which other options are set, but never on a graph.
void CheckHasScores(Type type, const std::string& column, std::string_view what) {
  const algorithms::Algorithm& algorithm = *type.algorithm;
  if (!algorithm.tables_for) return void(FindScores(type.spec(), column, what));
  const algorithms::Settings settings = algorithms::WithoutAGraph(algorithm.options, *type.options);
  FindScores(algorithm.tables_for(settings).at(type.table), column, what);
}

enum class Wanted : std::uint8_t { kGraph, kTable, kEdgeTable, kVertexTable };

std::string_view NameOf(Wanted wanted) {
  return std::array{"a graph", "a table", "a table of edges", "a table of vertices"}[Raw(wanted)];
}

Wanted KindOf(Type type) {
  if (type.is_graph()) return Wanted::kGraph;
  if (type.spec().subject() == algorithms::RowKind::kAny) return Wanted::kTable;
  return type.spec().subject() == algorithms::RowKind::kEdges ? Wanted::kEdgeTable
                                                              : Wanted::kVertexTable;
}

void CheckChoice(const Step& step, const Choice& choice, Type table) {
  CheckHasScores(table, choice.by, "the rows of " + Quoted(step.name));
  if (choice.at_least.value_or(-HUGE_VAL) <= choice.at_most.value_or(HUGE_VAL)) return;
  Reject("no score can lie within the bounds of the step {}", Quoted(step.name));
}

StepsByName ByName(const Job& job) {
  StepsByName steps;
  for (const Step& step : job.steps) {
    CheckName("step", step.name);
    if (!steps.emplace(step.name, &step).second)
      Reject("two steps are named {}", Quoted(step.name));
  }
  return steps;
}

class Checker {
 public:
  explicit Checker(const StepsByName& steps) : steps_(steps) {}

  // Recurses no deeper than there are steps.
  Type TypeOf(const std::string& name) {
    if (!steps_.contains(name)) {
      Reject("the job has no step {}{}", Quoted(name),
             path_.empty() ? "" : ", which " + Quoted(path_.back()) + " takes as an input");
    }
    if (types_.contains(name)) return types_.at(name);
    if (const auto first = std::ranges::find(path_, name); first != path_.end()) {
      Reject("the steps form a cycle: {} needs {}", fmt::join(first, path_.end(), " needs "), name);
    }
    path_.push_back(name);
    const Step& step = *steps_.at(name);
    for (const std::string& input : step.inputs) TypeOf(input);
    path_.pop_back();
    return types_[name] =
               Match(step.action, [&](const auto& action) { return Check(step, action); });
  }

 private:
  // Returns the type of the last.
  Type Expect(const Step& step, const std::vector<Wanted>& inputs) const {
    if (step.inputs.size() != inputs.size()) {
      std::vector<std::string_view> names(inputs.size());
      std::ranges::transform(inputs, names.begin(), NameOf);
      Reject("the step {} takes {}, but has {}", Quoted(step.name),
             inputs.empty() ? "no input" : fmt::format("{}", fmt::join(names, " and ")),
             Counted(step.inputs.size(), "input"));
    }
    Type type;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      type = types_.at(step.inputs[i]);
      if (inputs[i] == Wanted::kTable ? type.is_graph() : inputs[i] != KindOf(type)) {
        Reject("the step {} takes {}, but {} makes {}", Quoted(step.name), NameOf(inputs[i]),
               Quoted(step.inputs[i]), NameOf(KindOf(type)));
      }
    }
    return type;
  }

  Type Check(const Step& step, const StoredGraph& /*action*/) const { return Expect(step, {}); }

  Type Check(const Step& step, const RunAlgorithm& run) const {
    Expect(step, {Wanted::kGraph});
    const algorithms::Algorithm& algorithm = algorithms::FindAlgorithm(run.algorithm);
    algorithms::CheckOptions(algorithm.name, algorithm.options, run.options);
    return {&algorithm, &run.options};
  }

  Type Check(const Step& step, const TopRows& top) const {
    if (top.count == 0) Reject("the step {} needs a count of at least 1", Quoted(step.name));
    const Type type = Expect(step, {Wanted::kTable});
    CheckHasScores(type, top.by, "the rows of " + Quoted(step.name));
    return type;
  }

  Type Check(const Step& step, const PickTable& pick) const {
    const Type run = Expect(step, {Wanted::kTable});
    if (!std::holds_alternative<RunAlgorithm>(steps_.at(step.inputs.front())->action))
      Reject("the step {} takes a step that runs an algorithm", Quoted(step.name));
    return {run.algorithm, run.options, FindTable(*run.algorithm, pick.name)};
  }

  Type Check(const Step& step, const LargestComponent& /*action*/) const {
    return Expect(step, {Wanted::kGraph});
  }

  Type Check(const Step& step, const FilterEdges& filter) const {
    CheckChoice(step, filter.choice, Expect(step, {Wanted::kGraph, Wanted::kEdgeTable}));
    return {};
  }

  Type Check(const Step& step, const InducedSubgraph& induced) const {
    if (induced.vertices.ids.empty() && step.inputs.size() != 1) {
      CheckChoice(step, induced.choice, Expect(step, {Wanted::kGraph, Wanted::kVertexTable}));
      return {};
    }
    if (induced.choice.at_least || induced.choice.at_most || !induced.choice.by.empty())
      Reject("the step {} lists its vertices, so it has no scores to bound", Quoted(step.name));
    return Expect(step, {Wanted::kGraph});
  }

  const StepsByName& steps_;
  std::map<std::string, Type> types_;
  std::vector<std::string> path_;  // Of steps that each take the next as an input.
};

}  // namespace

StepsByName CheckJob(const Job& job, const JobDemands& demands) {
  if (job.steps.size() > kMaxSteps) Reject("a job can have at most {}", Counted(kMaxSteps, "step"));
  StepsByName steps = ByName(job);
  Checker checker(steps);
  for (const Step& step : job.steps) checker.TypeOf(step.name);
  if (job.outputs.empty() && job.graphs.empty()) Reject("the job names no output");
  for (const std::string& output : job.outputs) {
    const Type type = checker.TypeOf(output);
    if (type.is_graph()) Reject("the output {} is a graph, but outputs are tables", Quoted(output));
    if (demands.by) CheckHasScores(type, *demands.by, demands.purpose);
  }
  for (const std::string& name : job.graphs) {
    if (!checker.TypeOf(name).is_graph() ||
        std::holds_alternative<StoredGraph>(steps.at(name)->action))
      Reject("the step {} is among the job's graphs, but makes no subgraph", Quoted(name));
  }
  return steps;
}

algorithms::RowKind SubjectOf(const Job& job, const std::string& output) {
  const StepsByName steps = ByName(job);
  return Checker(steps).TypeOf(output).spec().subject();
}

std::uint32_t FindTable(const algorithms::Algorithm& algorithm, const std::string& name) {
  const std::vector<algorithms::TableSpec>& tables = algorithm.tables;
  const auto found =
      std::ranges::find(tables.begin() + 1, tables.end(), name, &algorithms::TableSpec::name);
  if (found != tables.end() && !found->is_summary)
    return static_cast<std::uint32_t>(found - tables.begin());
  Reject("{} has no table {}; `edgewise algorithms` lists those it has", algorithm.name,
         Quoted(name));
}

}  // namespace edgewise::coordinator
