// The sites at the two ends of an edge decide its transfer:
//
//   one rank to another       gather      a send and a receive
//   one rank to any worker    broadcast   one for all tasks that want the data
//   any worker to one rank    reduce      one for all inputs of the task
#include <map>
#include <optional>
#include <utility>

#include "coordinator/planner/plan.h"

namespace edgewise {
namespace {

class Cutter {
 public:
  explicit Cutter(Plan& plan) : plan_(plan) {}

  void CutInputsOf(TaskId id) {
    const Task task = plan_[id];  // A copy, since the plan grows.
    std::vector<TaskId> inputs;
    std::vector<TaskId> scattered;
    for (const TaskId input : task.inputs) {
      if (std::holds_alternative<AnyWorker>(plan_[input].site)) {
        scattered.push_back(input);
      } else {
        inputs.push_back(plan_[input].site == task.site ? input : CopyOf(input, task.site));
      }
    }
    if (!scattered.empty()) {
      inputs.push_back(plan_.Add({.kind = TaskKind::kReduce,
                                  .step = task.step,
                                  .inputs = std::move(scattered),
                                  .site = EveryWorker()}));
    }
    plan_.tasks[Raw(id)].inputs = std::move(inputs);
  }

 private:
  TaskId CopyOf(TaskId data, const Site& wanted) {
    const Rank* const rank = std::get_if<Rank>(&wanted);
    const auto [copy, is_new] =
        copies_.try_emplace({data, rank != nullptr ? std::optional(*rank) : std::nullopt});
    if (is_new) {
      Task transfer = plan_[data];
      transfer.kind = rank != nullptr ? TaskKind::kGather : TaskKind::kBroadcast;
      transfer.site = rank != nullptr ? wanted : EveryWorker();
      transfer.inputs = {data};
      copy->second = plan_.Add(std::move(transfer));
    }
    return copy->second;
  }

  Plan& plan_;
  std::map<std::pair<TaskId, std::optional<Rank>>, TaskId> copies_;  // By data and destination.
};

}  // namespace

void Cut(Plan& plan) {
  Cutter cutter(plan);
  for (std::uint32_t id = 0, end = plan.size(); id < end; ++id) cutter.CutInputsOf(TaskId{id});
}

}  // namespace edgewise
