// Once tasks have their sites, those at the two ends of an edge decide its transfer:
//
//   one rank to another                 gather      a send and a receive
//   one rank to every worker            broadcast   unless each takes what lies with it
//   work on any worker to one rank      reduce      one for all the tasks
//   work on every worker to one rank    collect
#include <utility>

#include "coordinator/planner/plan.h"

namespace edgewise::coordinator {
namespace {

Site SiteOf(const Task& task, const RankTable& ranks) {
  using enum protocol::Function;
  switch (task.function) {
    case kLoad:
    case kSelect: return Rank{task.index % ranks.size()};
    case kAsk:
    case kShard:
    case kBrief:
    case kRounds: return EveryWorker();
    case kCompute: return AnyWorker();  // The scheduler gives each to whoever is free.
    default: return ranks.root;
  }
}

// The copy is what is kept for later jobs, if the data was to be.
TaskId AddCopy(Plan& plan, TaskId data, const Site& site) {
  const bool is_for_all = std::holds_alternative<EveryWorker>(site);
  Task& source = plan.tasks[Raw(data)];
  Task copy{.function = is_for_all ? protocol::Function::kBroadcast : protocol::Function::kReceive,
            .index = source.index,
            .count = source.count,
            .inputs = {data},
            .site = site,
            .value = source.value};
  copy.value->key += is_for_all ? " everywhere" : " on the root";
  (is_for_all ? source : copy).value->slot.clear();
  return plan.Add(std::move(copy));
}

void CutInputs(Plan& plan, TaskId id) {
  const Site site = plan[id].site;
  if (plan[id].function == protocol::Function::kShard) return;
  for (std::size_t i = 0; i < plan[id].inputs.size(); ++i) {
    const TaskId input = plan[id].inputs[i];
    if (!std::holds_alternative<Rank>(plan[input].site) || plan[input].site == site) continue;
    const TaskId copy = AddCopy(plan, input, site);
    plan.tasks[Raw(id)].inputs[i] = copy;
  }
}

// Only the data that work was done on can tell what it means, and how large it is.
void CutWork(Plan& plan) {
  TaskIds work;
  work.swap(plan.tasks[Raw(plan.last)].after);
  if (work.empty()) return;
  const Task& first = plan[work.front()];
  const bool has_sums = std::holds_alternative<AnyWorker>(first.site);
  Task transfer{.function = has_sums ? protocol::Function::kReduce : protocol::Function::kCollect,
                .count = first.count,
                .inputs = {first.inputs.front()},
                .site = EveryWorker()};
  Saving saving{transfer, {.function = protocol::Function::kSave, .site = plan[plan.last].site}};
  if (!has_sums) saving.transfer.function = protocol::Function::kSnapshot;

  transfer.after = std::move(work);
  saving.before = plan.Add(std::move(transfer));
  TaskIds& inputs = plan.tasks[Raw(plan.last)].inputs;
  inputs.insert(inputs.begin(), saving.before);
  plan.saving = std::move(saving);
}

}  // namespace

void Place(Plan& plan, const RankTable& ranks) {
  for (Task& task : plan.tasks) task.site = SiteOf(task, ranks);
}

void Cut(Plan& plan) {
  for (std::uint32_t id = 0, end = plan.size(); id < end; ++id) CutInputs(plan, TaskId{id});
  CutWork(plan);
}

}  // namespace edgewise::coordinator
