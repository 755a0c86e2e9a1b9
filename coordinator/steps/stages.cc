#include "coordinator/steps/stages.h"

#include <algorithm>
#include <numeric>
#include <string_view>
#include <tuple>

#include "algorithms/registry.h"
#include "common/digest.h"
#include "common/match.h"
#include "common/text.h"
#include "graph/partition.h"

namespace edgewise::coordinator {
namespace {

std::string_view Unsigned(std::string_view id) {
  return id.substr(id.starts_with('-') || id.starts_with('+') ? 1 : 0);
}

bool IsInteger(std::string_view id) {
  return !Unsigned(id).empty() && std::ranges::all_of(Unsigned(id), IsDigit);
}

// Of any length. Those of one value, such as 7 and 007, go by their text.
bool IsLessAsInteger(std::string_view a, std::string_view b) {
  const auto magnitude = [](std::string_view id) {
    id.remove_prefix(std::min(id.find_first_not_of("+-0"), id.size()));
    return std::pair(id.size(), id);
  };
  if (a.starts_with('-') != b.starts_with('-')) return a.starts_with('-');
  if (magnitude(a) == magnitude(b)) return a < b;
  return (magnitude(a) < magnitude(b)) != a.starts_with('-');
}

// By vertex: the place of its id, among numbers if all are integers, and else among bytes.
std::vector<algorithms::Index> IdOrder(const FrozenStrings& all_ids,
                                       const graph::Selection* selection) {
  std::vector<std::string_view> ids(selection != nullptr ? selection->vertices.size()
                                                         : all_ids.size());
  for (VertexId v = 0; v < ids.size(); ++v)
    ids[v] = all_ids[selection != nullptr ? selection->vertices[v] : v];
  const bool are_integers = std::ranges::all_of(ids, IsInteger);

  std::vector<VertexId> sorted(ids.size());
  std::iota(sorted.begin(), sorted.end(), 0);
  std::ranges::sort(sorted, [&](VertexId a, VertexId b) {
    return are_integers ? IsLessAsInteger(ids[a], ids[b]) : ids[a] < ids[b];
  });
  std::vector<algorithms::Index> places(ids.size());
  for (algorithms::Index place = 0; const VertexId v : sorted) places[v] = place++;
  return places;
}

// The rows of a side table about vertices that are not in the subgraph are left out.
void Narrow(algorithms::Settings::Rows& rows, const graph::Selection& selection) {
  std::vector<bool> stays(rows.vertices.empty() ? 0 : rows.vertices.front().size(), true);
  for (std::vector<VertexId>& column : rows.vertices) {
    for (std::size_t row = 0; row < column.size(); ++row) {
      const std::optional<VertexId> place = graph::PlaceAmong(selection.vertices, column[row]);
      column[row] = place.value_or(0);
      if (!place) stays[row] = false;
    }
  }
  const auto sift = [&](auto& column) {
    std::erase_if(column, [&](const auto& cell) { return !stays[&cell - column.data()]; });
  };
  std::ranges::for_each(rows.vertices, sift);
  if (!rows.vertices.empty()) std::ranges::for_each(rows.numbers, sift);
}

// With the numbers that vertices and edges have in the step's own graph.
algorithms::Settings SettingsOf(const BoundStep& step, const graph::Selection* selection) {
  algorithms::Settings settings = *step.settings;
  if (selection == nullptr) return settings;
  const FrozenStrings ids = step.graph->Open()->graph.ids;
  for (algorithms::Settings::Entry& entry : settings.entries) {
    if (auto* const rows = std::get_if<algorithms::Settings::Rows>(&entry.value))
      Narrow(*rows, *selection);
    auto* const numbers = std::get_if<algorithms::Settings::VertexSet>(&entry.value);
    if (numbers == nullptr) continue;
    const algorithms::OptionSpec& option =
        *std::ranges::find(step.algorithm->options, entry.name, &algorithms::OptionSpec::name);
    if (option.lists_edges || option.may_lie_outside) {
      *numbers =
          graph::PlacesAmong(option.lists_edges ? selection->edges : selection->vertices, *numbers);
      continue;
    }
    for (VertexId& v : *numbers) v = NumberIn(*selection, step.subgraph->name(), ids, v);
  }
  return settings;
}

algorithms::Settings ForCourse(algorithms::Settings settings, const StepCourse& course) {
  return course.is_on_first_plan ? OnTheFirstPlan(std::move(settings)) : settings;
}

GraphInfo SizeOf(const BoundStep& step, const algorithms::Stage& stage) {
  GraphInfo size = step.graph->info;
  if (!stage.subgraph) return size;
  size.vertices = stage.subgraph->vertices.size();
  size.edges = stage.subgraph->edges.size();
  return size;
}

StageSpec SpecFor(const BoundStep& step, const algorithms::Algorithm& algorithm,
                  const algorithms::Settings& settings, const GraphInfo& size) {
  const algorithms::Algorithm& runs = algorithm.For(settings);
  StageSpec spec{.algorithm = runs.name,
                 .graph = step.graph->id,
                 .estimate = algorithm.estimate(size, settings)};
  spec.kind = Match(
      runs.plan, [](const algorithms::RootPlan&) { return StageKind::kOnRoot; },
      [](const algorithms::PartitionedPlan&) { return StageKind::kRounds; },
      [](const algorithms::StagedPlan&) { return StageKind::kDecision; },
      [&](const algorithms::BatchedPlan& plan) {
        spec.replica_key = plan.replica + DigestOf(plan.ShapeOf(settings));
        spec.query_key = algorithm.name + DigestOf(settings);
        return StageKind::kBatches;
      });
  return spec;
}

// The partitions of the stored graph are there while a subgraph is selected from them.
algorithms::MemoryNeed ForSelecting(const GraphInfo& stored) {
  return {.spread = (stored.weights == WeightKind::kNone ? 8 : 16) * stored.edges};
}

// A subgraph that a table chooses has as many tasks as the stored graph would: they are counted
// before it is known, and how batches are dealt among them decides the last bit of a score.
StageSpec FirstSpec(JobId job, const BoundStep& step, const StepCourse& course) {
  const Subgraph* const subgraph = step.subgraph.get();
  const std::optional<GraphInfo> size = subgraph != nullptr ? subgraph->Info() : step.graph->info;
  const bool is_chosen = subgraph != nullptr && !subgraph->choosers().empty();
  StageSpec spec = SpecFor(step, *step.algorithm, ForCourse(*step.settings, course),
                           is_chosen || !size ? step.graph->info : *size);
  if (step.is_staged()) spec.progress_after = 0;
  if (subgraph == nullptr) return spec;

  spec.subgraph = subgraph->name();
  spec.subgraph_key = fmt::format("{} {}", ToString(job), spec.subgraph);
  spec.estimate.memory =
      ForSelecting(step.graph->info) +
      (size ? step.algorithm->estimate(*size, *step.settings).memory : algorithms::MemoryNeed());
  return spec;
}

}  // namespace

StageSpec SpecOf(JobId job, const BoundStep& step, const StepCourse& course) {
  if (!course.calls) return FirstSpec(job, step, course);
  const algorithms::CallStack& stack = *course.calls;
  const algorithms::Stage& stage = stack.stage();
  StageSpec spec =
      SpecFor(step, algorithms::FindStage(stage.algorithm), stage.settings, SizeOf(step, stage));
  spec.progress_before = stack.progress;
  spec.progress_after = stack.calls.size() == 2 ? stage.progress : stack.progress;
  if (!stage.subgraph) return spec;

  spec.subgraph_key = stage.subgraph == stack.calls.front().stage.subgraph
                          ? fmt::format("{} {}", ToString(job), step.subgraph->name())
                          : fmt::format("{}/{} {}", ToString(job), stack.stages_done, step.name);
  spec.estimate.memory = spec.estimate.memory + ForSelecting(step.graph->info);
  return spec;
}

std::string VersionOf(const BoundStep& step, const StepCourse& course) {
  if (!course.calls) return FirstSpec({}, step, course).estimate.version;
  std::string version;
  for (const auto& [stage, state] : course.calls->calls) {
    version += (version.empty() ? "" : "; ") + stage.algorithm + ' ' +
               algorithms::FindStage(stage.algorithm)
                   .estimate(SizeOf(step, stage), stage.settings)
                   .version;
  }
  return version;
}

algorithms::CallStack CallsOf(const BoundStep& step, const StepCourse& course,
                              const StepResults& results) {
  if (course.calls) return *course.calls;
  const std::shared_ptr<const graph::Selection> selection = step.Select(results);
  return {
      {{{step.algorithm->name, ForCourse(SettingsOf(step, selection.get()), course), selection}}}};
}

Parcel InputOfTask(const Task& task, const BoundStep& step, const StepCourse& course,
                   const StepResults& results) {
  const auto checkpoint =
      course.checkpoint ? course.checkpoint : std::make_shared<const algorithms::Checkpoint>();
  if (task.function == protocol::Function::kLoad)
    return Parcel::Of(step.graph->Open()->graph.topology.Partition(task.index, task.count));
  if (task.function == protocol::Function::kFinish)
    return Parcel::Of(std::shared_ptr<const algorithms::Subtotal>(checkpoint, &checkpoint->sums));

  algorithms::Stage stage =
      course.calls ? course.calls->stage() : CallsOf(step, course, results).stage();
  if (task.function == protocol::Function::kSelect) {
    const GraphInfo& whole = step.graph->info;
    return Parcel::Of(graph::MaskOf(static_cast<VertexId>(whole.vertices),
                                    static_cast<EdgeId>(whole.edges), *stage.subgraph, task.index,
                                    task.count));
  }
  if (task.function != protocol::Function::kBrief) return Parcel::Of(std::move(stage.settings));

  algorithms::ProgramInput input{.settings = std::move(stage.settings),
                                 .checkpoint = checkpoint->program};
  if (std::get<algorithms::PartitionedPlan>(algorithms::FindStage(stage.algorithm).plan)
          .wants_id_order)
    input.id_order = IdOrder(step.graph->Open()->graph.ids, stage.subgraph.get());
  return Parcel::Of(std::move(input));
}

}  // namespace edgewise::coordinator
