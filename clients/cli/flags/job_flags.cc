#include "clients/cli/flags/job_flags.h"

#include <algorithm>

#include "algorithms/registry.h"
#include "clients/cli/flags/algorithm_flags.h"
#include "clients/cli/flags/graph_flags.h"
#include "clients/cli/output/table_writer.h"
#include "common/errors.h"
#include "common/text.h"
#include "coordinator/steps/check.h"

namespace edgewise::cli {
namespace {

constexpr const char* kLargestComponent = "largest-component";

void ForbidGroup(const Arguments& arguments, const ParameterGroup& group, const char* reason) {
  for (const Parameter& flag : group.parameters) arguments.Forbid({flag.name}, reason);
}

JobFile StepsOf(const Arguments& arguments) {
  if (arguments.Has("--job")) {
    ForbidGroup(arguments, AlgorithmFlags(), "goes in the job's file, with the step that takes it");
    return ReadJobFile(arguments.Text("--job"));
  }
  if (!arguments.Has("ALGORITHM"))
    Reject("name an ALGORITHM that `edgewise algorithms` lists, or give --job FILE");
  const std::string name = arguments.Text("ALGORITHM");
  const RunAlgorithm run{name, ReadAlgorithmOptions(arguments, name)};
  Job job{.steps = {{name, run, {kGivenGraph}}}, .outputs = {name}};
  const bool wants_all =
      arguments.Has("--detach") || arguments.Text("--output").find("{}") != std::string::npos;
  for (const TableInfo& table : algorithms::FindAlgorithm(name).Info().other_tables) {
    job.steps.push_back({table.name, PickTable{table.name}, {name}});
    if (wants_all) job.outputs.push_back(table.name);
  }
  return {std::move(job)};
}

coordinator::JobDemands DemandsOf(const Arguments& arguments) {
  if (arguments.Has("--top")) return {arguments.Text("--by")};
  if (FormatOf(arguments.Text("--output")) == TableFormat::kSvg)
    return {arguments.Text("--by"), "the colours"};
  return {};
}

bool TakesGivenGraph(const Job& job) {
  const auto takes = [](const Step& step) {
    return std::ranges::count(step.inputs, kGivenGraph) > 0;
  };
  return std::ranges::any_of(job.steps, takes) &&
         std::ranges::count(job.steps, kGivenGraph, &Step::name) == 0;
}

void AddGivenGraph(Job& job, const Arguments& arguments) {
  if (!TakesGivenGraph(job)) {
    constexpr const char* kReason = "is of no use, since the job names all its graphs itself";
    arguments.Forbid({"FILE", "--graph", "--largest-component"}, kReason);
    return ForbidGroup(arguments, GraphFlags(), kReason);
  }
  if (arguments.Has("FILE") == arguments.Has("--graph"))
    Reject("name the graph either by FILE or by --graph NAME");
  if (arguments.Has("--largest-component")) {
    for (Step& step : job.steps)
      std::ranges::replace(step.inputs, std::string(kGivenGraph), kLargestComponent);
    job.steps.push_back({kLargestComponent, LargestComponent(), {kGivenGraph}});
  }
  job.steps.insert(job.steps.begin(), {kGivenGraph, StoredGraph()});
}

// An algorithm may need to know of --top. A run that waits takes those rows as it reads them, so
// only for a detached one do these steps become the outputs.
void AddTops(Job& job, const Arguments& arguments) {
  const std::optional<std::uint64_t> count = arguments.Integer("--top", 1);
  if (!count) return;
  for (std::size_t i = 0; std::string & output : job.outputs) {
    std::string name = job.outputs.size() == 1 ? "top" : fmt::format("top-{}", ++i);
    while (std::ranges::count(job.steps, name, &Step::name) > 0) name += '\'';
    job.steps.push_back({name, TopRows{*count, arguments.Text("--by")}, {output}});
    if (arguments.Has("--detach")) output = name;
  }
}

// Unless a step takes the weights, the user would think that they had counted.
void CheckWeightsAreUsed(const Job& job, const Arguments& arguments) {
  std::vector<std::string> names;
  for (const Step& step : job.steps) {
    const auto* const run = std::get_if<RunAlgorithm>(&step.action);
    if (run == nullptr) continue;
    if (algorithms::FindAlgorithm(run->algorithm).weights != algorithms::WeightUse::kNone) return;
    names.push_back(run->algorithm);
  }
  arguments.Forbid({"--weighted", "--weight-column"},
                   fmt::format("has no effect, since {} no weights; drop it",
                               names.size() == 1 ? names.front() + " takes" : "these steps take"));
}

}  // namespace

JobFile ReadJobFlags(const Arguments& arguments) {
  JobFile read = StepsOf(arguments);
  Job& job = read.job;
  AddGivenGraph(job, arguments);
  if (arguments.Has("--table")) job.outputs = {arguments.Text("--table")};
  job.request_id = arguments.Text("--request-id");
  try {
    coordinator::CheckJob(job, DemandsOf(arguments));
  } catch (const Error& error) {
    if (!arguments.Has("--job")) throw;
    Reject("{}: {}", Printable(arguments.Text("--job")), error.what());
  }
  CheckWeightsAreUsed(job, arguments);
  AddTops(job, arguments);
  return read;
}

void NameGivenGraph(Job& job, const std::string& name) {
  std::get<StoredGraph>(job.steps.front().action).name = name;
}

}  // namespace edgewise::cli
