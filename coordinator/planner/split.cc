// A batched step is: load the partitions, prepare them once, compute in many tasks, and finish.
#include <map>

#include "coordinator/planner/plan.h"

namespace edgewise {
namespace {

std::vector<TaskId> AddMany(Plan& plan, Task task) {
  std::vector<TaskId> added;
  for (; task.index < task.count; ++task.index) added.push_back(plan.Add(task));
  return added;
}

}  // namespace

Plan Split(std::span<const StepSpec> steps, std::uint32_t partitions) {
  using enum TaskKind;
  Plan plan;
  std::map<GraphId, std::vector<TaskId>> loads_of;
  for (std::uint32_t step = 0; step < steps.size(); ++step) {
    std::vector<TaskId>& loads = loads_of[steps[step].graph];
    if (loads.empty()) loads = AddMany(plan, {.kind = kLoad, .step = step, .count = partitions});
    const TaskId prepare = plan.Add({.kind = kPrepare, .step = step, .inputs = loads});
    std::vector<TaskId> computes = AddMany(
        plan,
        {.kind = kCompute, .step = step, .count = steps[step].task_count, .inputs = {prepare}});
    plan.Add({.kind = kFinish, .step = step, .inputs = std::move(computes)});
  }
  return plan;
}

}  // namespace edgewise
