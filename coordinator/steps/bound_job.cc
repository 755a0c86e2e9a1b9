#include "coordinator/steps/bound_job.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "common/digest.h"
#include "common/match.h"
#include "common/text.h"

namespace edgewise::coordinator {
namespace {

using SubgraphKeys = std::map<const Subgraph*, std::string>;

// Equal for subgraphs that are made alike.
SubgraphKeys KeysOfSubgraphs(const BoundJob& job) {
  SubgraphKeys keys = {{nullptr, ""}};
  for (const std::shared_ptr<const Subgraph>& subgraph : job.subgraphs) {
    const auto& [from, choice] = subgraph->rule();
    Hasher hasher;
    hasher.Add(subgraph->stored()->Digest(), keys.at(subgraph->parent()), from.index());
    hasher.Add(choice.at_least.value_or(-HUGE_VAL), choice.at_most.value_or(HUGE_VAL),
               choice.invert, choice.by);
    Match(
        from, [&](const auto& plain) { hasher.Add(plain); },
        [&](const RowsOfStep& rows) {
          hasher.Add(rows.step, rows.table);
          for (const TopRows& top : rows.tops) hasher.Add(top.count, top.by);
        });
    keys[subgraph.get()] = hasher.Hex();
  }
  return keys;
}

}  // namespace

std::vector<algorithms::TableSpec> BoundStep::TableSpecs() const {
  return algorithm->tables_for ? algorithm->tables_for(*settings) : algorithm->tables;
}

std::shared_ptr<const graph::Selection> BoundStep::Select(const StepResults& results) const {
  return subgraph ? subgraph->Select(results) : nullptr;
}

std::shared_ptr<const StepResult> BoundStep::ResultWith(FrozenTables tables,
                                                        const StepResults& results) const {
  StepResult result{TableSpecs(), std::move(tables), graph, Select(results)};
  // A stored result may be from a release that had no figures to report of it.
  if (result.specs.back().is_summary && result.tables.size() + 1 == result.specs.size())
    result.specs.pop_back();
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

// By the first plan, so that a later release finds the work. A checkpoint names its own.
std::string BoundJob::WorkKey() const {
  const SubgraphKeys keys = KeysOfSubgraphs(*this);
  Hasher hasher;
  for (const BoundStep& step : steps) {
    hasher.Add(step.algorithm->name,
               step.algorithm->estimate(step.graph->info, OnTheFirstPlan(*step.settings)).version,
               *step.settings, step.graph->Digest(), keys.at(step.subgraph.get()));
  }
  return hasher.Hex();
}

bool AskTheSame(const BoundJob& a, const BoundJob& b) {
  const auto subgraphs_of = [](const BoundJob& job) {
    std::multiset<std::string> keys;
    for (const auto& [subgraph, key] : KeysOfSubgraphs(job)) keys.insert(key);
    return keys;
  };
  return a.outputs == b.outputs && a.WorkKey() == b.WorkKey() && subgraphs_of(a) == subgraphs_of(b);
}

}  // namespace edgewise::coordinator
