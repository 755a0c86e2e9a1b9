#include "coordinator/scheduler/job_run.h"

#include "common/match.h"

namespace edgewise {
namespace {

TaskId PopFront(std::deque<TaskId>& queue) {
  const TaskId id = queue.front();
  queue.pop_front();
  return id;
}

}  // namespace

JobRun::JobRun(std::span<const StepSpec> steps, const RankTable& ranks, Residency& residency,
               DataId first_data)
    : steps_(steps),
      residency_(residency),
      worker_count_(ranks.size()),
      first_data_(first_data),
      plan_(PlanJob(steps, ranks)),
      states_(plan_.size()),
      dependents_(plan_.size()) {
  for (std::uint32_t id = 0; id < plan_.size(); ++id) {
    if (plan_.tasks[id].kind == TaskKind::kFinish) MarkNeeded(TaskId{id});
  }
}

// Recurses no deeper than there are kinds of task.
void JobRun::MarkNeeded(TaskId id) {
  State& state = states_[Raw(id)];
  if (!std::holds_alternative<Unneeded>(state)) return;
  const Task& task = plan_[id];
  if (const std::optional<Held> resident = residency_.Find(task, steps_[task.step])) {
    state = Done{*resident};
    borrowed_.push_back(resident->data);
    return;
  }

  std::size_t missing = 0;
  for (const TaskId input : task.inputs) {
    MarkNeeded(input);
    if (std::holds_alternative<Done>(states_[Raw(input)])) continue;
    dependents_[Raw(input)].push_back(id);
    ++missing;
  }
  // Compute tasks add to the output of their reduce, and have none of their own.
  if (task.kind != TaskKind::kCompute) owned_.push_back(NameOfOutput(id));
  ++unfinished_;
  state = Waiting{missing};
  if (missing == 0) MakeReady(id);
}

void JobRun::MakeReady(TaskId id) {
  states_[Raw(id)] = Ready();
  if (stopped_) return;
  (std::holds_alternative<AnyWorker>(plan_[id].site) ? ready_computes_ : ready_pinned_)
      .push_back(id);
}

bool JobRun::IsRunning(TaskId id) const {
  const auto* const running =
      Raw(id) < plan_.size() ? std::get_if<Running>(&states_[Raw(id)]) : nullptr;
  return running != nullptr && !running->awaited.empty();
}

std::optional<TaskId> JobRun::TakePinned() {
  return ready_pinned_.empty() ? std::nullopt : std::optional(PopFront(ready_pinned_));
}

TaskId JobRun::TakeCompute() { return PopFront(ready_computes_); }

std::vector<JobRun::Assignment> JobRun::Start(TaskId id, Rank free_worker) {
  const Task& task = plan_[id];
  const Operation operation = OperationOf(id);
  std::vector<Assignment> assignments;
  Match(
      task.site, [&](AnyWorker) { assignments.push_back({free_worker, operation}); },
      [&](Rank rank) { assignments.push_back({rank, operation}); },
      [&](EveryWorker) {
        for (std::uint32_t rank = 0; rank < worker_count_; ++rank)
          assignments.push_back({Rank{rank}, operation});
      });
  if (const auto* const receive = std::get_if<op::Receive>(&operation)) {
    assignments.push_back(
        {receive->from, op::Send{OutputOf(task.inputs.front()).data, std::get<Rank>(task.site)}});
  }

  Running running{.missing_successes = assignments.size()};
  for (const Assignment& assignment : assignments) running.awaited.insert(assignment.rank);
  states_[Raw(id)] = std::move(running);
  open_orders_ += assignments.size();
  return assignments;
}

bool JobRun::Close(TaskId id, Rank rank) {
  if (!IsRunning(id) || std::get<Running>(states_[Raw(id)]).awaited.erase(rank) == 0) return false;
  --open_orders_;
  return true;
}

void JobRun::Succeed(TaskId id, std::uint64_t output_bytes) {
  if (--std::get<Running>(states_[Raw(id)]).missing_successes == 0)
    Finish(id, {NameOfOutput(id), output_bytes});
}

void JobRun::Finish(TaskId id, Held output) {
  states_[Raw(id)] = Done{output};
  --unfinished_;
  if (residency_.Keep(plan_[id], steps_[plan_[id].step], output)) {
    std::erase(owned_, output.data);
    borrowed_.push_back(output.data);
  }
  for (const TaskId dependent : dependents_[Raw(id)]) {
    if (--std::get<Waiting>(states_[Raw(dependent)]).missing_inputs == 0) MakeReady(dependent);
  }
}

void JobRun::Stop() {
  stopped_ = true;
  ready_pinned_.clear();
  ready_computes_.clear();
}

std::uint64_t JobRun::BytesOf(TaskId transfer) const {
  const Task& task = plan_[transfer];
  return (task.kind == TaskKind::kReduce ? ReplicaOf(transfer) : OutputOf(task.inputs.front()))
      .bytes;
}

Held JobRun::ReplicaOf(TaskId id) const {
  while (plan_[id].kind != TaskKind::kBroadcast) id = plan_[id].inputs.front();
  return OutputOf(id);
}

Operation JobRun::OperationOf(TaskId id) const {
  const Task& task = plan_[id];
  const StepSpec& step = steps_[task.step];
  const DataId output = NameOfOutput(id);
  switch (task.kind) {
    case TaskKind::kLoad: return op::Load{output};
    case TaskKind::kGather: {
      const TaskId input = task.inputs.front();
      return op::Receive{output, OutputOf(input).bytes, std::get<Rank>(plan_[input].site)};
    }
    case TaskKind::kPrepare: {
      op::Prepare prepare{.algorithm = step.algorithm, .prepared = output};
      for (const TaskId input : task.inputs) prepare.partitions.push_back(OutputOf(input).data);
      return prepare;
    }
    case TaskKind::kBroadcast: {
      const Held prepared = OutputOf(task.inputs.front());
      return op::Broadcast{step.algorithm, prepared.data, prepared.bytes, output};
    }
    case TaskKind::kCompute:
      return op::Compute{ReplicaOf(id).data, NameOfOutput(dependents_[Raw(id)].front()), task.index,
                         task.count};
    case TaskKind::kReduce: return op::Reduce{ReplicaOf(id).data, output, step.task_count};
    case TaskKind::kFinish: break;
  }
  return op::Finish{ReplicaOf(id).data, OutputOf(task.inputs.front()).data};
}

}  // namespace edgewise
