#include "coordinator/job_work.h"

#include <algorithm>
#include <ranges>

#include "common/errors.h"
#include "common/text.h"

namespace edgewise::coordinator {

JobWork::JobWork(BoundJob job)
    : bound(std::move(job)), courses(bound.steps.size()), results(bound.steps.size()) {}

bool JobWork::has_begun() const {
  for (std::uint32_t step = 0; step < results.size(); ++step) {
    if (has_begun(step)) return true;
  }
  return false;
}

bool JobWork::is_complete() const { return std::ranges::count(results, nullptr) == 0; }

Scheduler::Submitted JobWork::ToSchedule(JobId id) const {
  Scheduler::Submitted event{id};
  for (std::size_t i = 0; const BoundStep& step : bound.steps) {
    const auto& calls = courses[i].calls;
    const auto& checkpoint = courses[i].checkpoint;
    event.steps.push_back({step.name, SpecOf(id, step, courses[i])});
    if (step.subgraph) event.steps.back().after = step.subgraph->choosers();
    event.progress.push_back({checkpoint ? checkpoint->sums.tasks : algorithms::TaskSet(),
                              results[i++] != nullptr, is_from_before && (calls || checkpoint)});
  }
  return event;
}

std::vector<GraphInfo> JobWork::KnownGraphs() const {
  std::vector<GraphInfo> graphs;
  for (const auto& subgraph : bound.subgraphs) {
    if (const std::optional<GraphInfo> info = subgraph->Info()) graphs.push_back(*info);
  }
  return graphs;
}

std::vector<Figure> JobWork::Figures() const {
  std::vector<Figure> figures;
  for (std::size_t step = 0; step < results.size(); ++step) {
    const StepResult* const result = results[step].get();
    if (result == nullptr || !result->specs.back().is_summary) continue;
    for (std::size_t i = 0; const algorithms::ColumnSpec& column : result->specs.back().columns)
      figures.push_back(
          {bound.steps[step].name, column.name, result->tables.back()[i++].NumberAt(0)});
  }
  return figures;
}

Error JobWork::Explain(const Scheduler::Failure& failure) const {
  const auto& [cause, index] = failure;
  const EdgeId* const edge = std::get_if<EdgeId>(&cause.edge);
  if (edge == nullptr) return {cause.code, cause.message};
  try {
    const BoundStep& step = bound.steps[index];
    const auto& calls = courses[index].calls;
    const auto selection = calls ? calls->stage().subgraph : step.Select(results);
    return step.graph->Open()->graph.Explain(
        {selection ? selection->edges.at(*edge) : *edge, cause.message});
  } catch (const Error& damage) {
    return damage;
  }
}

ResultTable JobWork::ResultOf(const std::string& job, const std::string& output) const {
  const std::vector<JobOutput>& outputs = bound.outputs;
  if (output.empty() && outputs.size() > 1)
    Reject("job {} has {}; name one", job, Counted(outputs.size(), "output"));
  const auto found =
      output.empty() ? outputs.begin() : std::ranges::find(outputs, output, &JobOutput::name);
  if (found == outputs.end())
    Fail(ErrorCode::kNotFound, "job {} has no output {}", job, Quoted(output));
  return results[found->rows.step]->View(found->rows);
}

const Subgraph& JobWork::SubgraphOf(const std::string& job, const std::string& step) const {
  const auto found = std::ranges::find(bound.subgraphs, step, &Subgraph::name);
  if (found == bound.subgraphs.end())
    Fail(ErrorCode::kNotFound, "job {} has made no subgraph {}", job, Quoted(step));
  return **found;
}

}  // namespace edgewise::coordinator
