#include "coordinator/scheduler/job_run.h"

#include <algorithm>
#include <utility>

#include "common/match.h"

namespace edgewise::coordinator {
namespace {

TaskId PopFront(std::deque<TaskId>& queue) {
  const TaskId id = queue.front();
  queue.pop_front();
  return id;
}

}  // namespace

void JobRun::BeginStage(std::uint32_t step, const StageSpec& stage,
                        const algorithms::TaskSet& saved) {
  Plan plan = PlanStage(stage, ranks_);
  RunningStage& running = stages_[step] = {stage.algorithm};
  for (std::uint32_t index = stage.estimate.task_count; index-- > 0;) {
    if (saved.empty() || saved[index] == 0) running.untaken.push_back(index);
  }
  Adopted adopted(plan.size());
  running.last = Adopt(step, plan, plan.last, adopted);
  if (plan.saving) {
    for (TaskId& input : plan.saving->transfer.inputs) input = *adopted[Raw(input)];
    plan.saving->before = *adopted[Raw(plan.saving->before)];
  }
  running.saving = std::move(plan.saving);
  running.state = NameOf(last_id_ = Next(last_id_));
}

// Recurses no deeper than there are functions.
TaskId JobRun::Adopt(std::uint32_t step, const Plan& plan, TaskId own_id, Adopted& adopted) {
  std::optional<TaskId>& id = adopted[Raw(own_id)];
  if (id) return *id;
  const Task& task = plan[own_id];
  if (task.value && values_.contains(*task.value)) return *(id = values_.at(*task.value));

  Node node{{step, task}};
  node.task.inputs.clear();
  node.task.after.clear();
  if (const std::optional<Held> resident = cache_.Borrow(task)) {
    node.state = Done{*resident, true};
    return *(id = Add(std::move(node)));
  }
  for (const TaskId input : task.inputs)
    node.task.inputs.push_back(Adopt(step, plan, input, adopted));
  for (const TaskId work : task.after) {
    if (plan[work].site != Site(AnyWorker()) || !stages_.at(step).untaken.empty())
      node.task.after.push_back(Adopt(step, plan, work, adopted));
  }
  return *(id = Add(std::move(node)));
}

TaskId JobRun::Add(Node&& node) {
  const TaskId id = last_id_ = Next(last_id_);
  Node& added = nodes_.emplace(id, std::move(node)).first->second;
  if (added.task.value) values_[*added.task.value] = id;
  if (std::holds_alternative<Done>(added.state)) return id;

  for (const TaskId input : added.task.inputs) {
    ++nodes_.at(input).uses_left;
    WaitFor(id, input);
  }
  for (const TaskId earlier : added.task.after) WaitFor(id, earlier);
  const auto* const waiting = std::get_if<Waiting>(&added.state);
  if (waiting != nullptr && waiting->missing_inputs == 0) MakeReady(id);
  return id;
}

void JobRun::WaitFor(TaskId id, TaskId earlier) {
  const auto found = nodes_.find(earlier);
  if (found == nodes_.end() || std::holds_alternative<Done>(found->second.state)) return;
  found->second.dependents.push_back(id);
  ++std::get<Waiting>(nodes_.at(id).state).missing_inputs;
}

bool JobRun::BeginCheckpoint() {
  bool is_in_time = true;
  for (auto& [step, stage] : stages_) {
    if (stage.pending) is_in_time = false;
    if (stage.pending || !stage.has_news) continue;
    const auto closing = nodes_.find(stage.saving->before);
    if (closing == nodes_.end() || !std::holds_alternative<Waiting>(closing->second.state))
      continue;

    stage.has_news = false;
    Node delivery{{step, stage.saving->delivery}};
    delivery.task.inputs = {Add({{step, stage.saving->transfer}})};
    stage.pending = Add(std::move(delivery));
    WaitFor(stage.saving->before, *stage.pending);
  }
  return is_in_time;
}

bool JobRun::has_unsaved_results() const {
  return std::ranges::any_of(
      stages_, [](const auto& entry) { return entry.second.pending || entry.second.has_news; });
}

bool JobRun::has_unsaved_work() const {
  return has_unsaved_results() ||
         std::ranges::any_of(stages_, [](const auto& entry) { return entry.second.open_work > 0; });
}

std::vector<TaskId> JobRun::TasksRunningOn(Rank rank) const {
  std::vector<TaskId> tasks;
  for (const auto& [id, node] : nodes_) {
    const auto* const running = std::get_if<Running>(&node.state);
    if (running != nullptr && std::ranges::binary_search(running->awaited, rank))
      tasks.push_back(id);
  }
  std::ranges::sort(tasks);
  return tasks;
}

void JobRun::MakeReady(TaskId id) {
  Node& node = nodes_.at(id);
  node.state = Ready();
  if (stopped_) return;
  if (std::holds_alternative<AnyWorker>(node.task.site)) {
    node.processor = OutputOf(node.task.inputs.front()).processor;
    return ready_arrays_.push_back(id);
  }
  (node.task.traits().is_work ? ready_pinned_work_ : ready_pinned_).push_back(id);
}

const StepTask* JobRun::FindRunning(TaskId id) const {
  const auto found = nodes_.find(id);
  if (found == nodes_.end()) return nullptr;
  const auto* const running = std::get_if<Running>(&found->second.state);
  return running != nullptr && !running->awaited.empty() ? &found->second : nullptr;
}

// Only a task on every worker can run in stretches.
bool JobRun::IsStale(TaskId id, const protocol::TaskDone& done) const {
  const Task& task = nodes_.at(id).task;
  return std::holds_alternative<EveryWorker>(task.site) && done.stretch != task.index;
}

std::optional<TaskId> JobRun::TakePinned(bool may_be_work) {
  if (!ready_pinned_.empty()) return PopFront(ready_pinned_);
  if (may_be_work && !ready_pinned_work_.empty()) return PopFront(ready_pinned_work_);
  return std::nullopt;
}

std::optional<protocol::Processor> JobRun::NextProcessor() const {
  if (ready_arrays_.empty()) return std::nullopt;
  return nodes_.at(ready_arrays_.front()).processor;
}

TaskId JobRun::TakeCompute() {
  const Node& array = nodes_.at(ready_arrays_.front());
  std::vector<std::uint32_t>& untaken = stages_.at(array.step).untaken;
  Node node{{array.step, array.task, array.processor}, Ready()};
  node.task.index = untaken.back();
  untaken.pop_back();
  const TaskId id = Add(std::move(node));
  for (const TaskId dependent : array.dependents) WaitFor(dependent, id);
  if (untaken.empty()) Finish(PopFront(ready_arrays_), {});
  return id;
}

std::vector<JobRun::Assignment> JobRun::Start(TaskId id, Instant now, Rank free_worker) {
  Node& node = nodes_.at(id);
  const Task& task = node.task;
  std::vector<Assignment> assignments;
  const auto assign = [&](Rank rank) { assignments.push_back({rank, OperationOf(id, rank)}); };
  Match(
      task.site, [&](AnyWorker) { assign(free_worker); }, assign,
      [&](EveryWorker) {
        for (std::uint32_t rank = 0; rank < ranks_.size(); ++rank) assign(Rank{rank});
      });
  if (task.traits().is_transfer && std::holds_alternative<Rank>(task.site)) {
    assign(assignments.front().operation.peer =
               std::get<Rank>(nodes_.at(task.inputs[0]).task.site));
    assignments.back().operation.function = protocol::Function::kSend;
    assignments.back().operation.peer = std::get<Rank>(task.site);
  }

  RunningStage& stage = stages_.at(node.step);
  // Work that is itself a transfer is as good as finished: it is ahead in the epoch's sequence.
  if (task.traits().is_work && task.traits().is_transfer) stage.has_news = true;
  if (std::holds_alternative<AnyWorker>(task.site)) ++stage.open_work;
  Running running{.since = now, .missing_successes = assignments.size()};
  for (const Assignment& assignment : assignments) running.awaited.push_back(assignment.rank);
  std::ranges::sort(running.awaited);
  node.state = std::move(running);
  open_orders_ += assignments.size();
  return assignments;
}

protocol::Operation JobRun::OperationOf(TaskId id, Rank rank) const {
  const Node& node = nodes_.at(id);
  const RunningStage& stage = stages_.at(node.step);
  protocol::Operation operation{.function = node.task.function,
                                .algorithm = stage.algorithm,
                                .output = NameOf(id),
                                .state = stage.state,
                                .index = node.task.index,
                                .count = node.task.count,
                                .processor = node.processor};
  for (const TaskId input : node.task.inputs) {
    const Node& holder = nodes_.at(input);
    const Held held = std::get<Done>(holder.state).output;
    operation.bytes += held.bytes;
    if (holder.task.site == Site(rank) || holder.task.site == Site(EveryWorker()))
      operation.inputs.push_back(held.data);
  }
  return operation;
}

std::uint64_t JobRun::BytesOf(TaskId transfer) const {
  std::uint64_t bytes = 0;
  for (const TaskId input : nodes_.at(transfer).task.inputs) bytes += OutputOf(input).bytes;
  return bytes;
}

bool JobRun::Close(TaskId id, Rank rank) {
  auto& awaited = std::get<Running>(nodes_.at(id).state).awaited;
  const auto found = std::ranges::lower_bound(awaited, rank);
  if (found == awaited.end() || *found != rank) return false;
  awaited.erase(found);
  --open_orders_;
  return true;
}

JobRun::Outcome JobRun::Succeed(TaskId id, const protocol::TaskDone& done) {
  Node& node = nodes_.at(id);
  auto& running = std::get<Running>(node.state);
  running.most_bytes = std::max(running.most_bytes, done.amount);
  running.processor = std::max(running.processor, done.processor);
  if (--running.missing_successes > 0) return Outcome::kGoesOn;
  if (std::holds_alternative<AnyWorker>(node.task.site)) {
    RunningStage& stage = stages_.at(node.step);
    --stage.open_work;
    stage.has_news = true;
  }
  if (done.progress == 1 || node.task.site != Site(EveryWorker()))
    return Finish(id, {NameOf(id), running.most_bytes, running.processor});
  ++node.task.index;
  MakeReady(id);
  return Outcome::kGoesOn;
}

JobRun::Outcome JobRun::Finish(TaskId id, Held output) {
  Node& node = nodes_.at(id);
  node.state = Done{output, cache_.Keep(node.task, output)};
  for (const TaskId dependent : node.dependents) {
    if (--std::get<Waiting>(nodes_.at(dependent).state).missing_inputs == 0) MakeReady(dependent);
  }
  for (const TaskId input : node.task.inputs) {
    Node& used = nodes_.at(input);
    if (--used.uses_left > 0) continue;
    if (!std::get<Done>(used.state).is_resident) spent_.push_back({used.task.site, NameOf(input)});
    Forget(input);
  }

  const auto stage = stages_.find(node.step);
  if (node.uses_left == 0) Forget(id);  // It has no output.
  if (stage->second.pending == id) stage->second.pending.reset();
  if (stage->second.last != id) return Outcome::kTaskIsDone;
  if (stage->second.saving) spent_.push_back({EveryWorker(), stage->second.state});
  stages_.erase(stage);
  return Outcome::kStageIsDone;
}

void JobRun::Forget(TaskId id) {
  const auto node = nodes_.extract(id);
  const std::optional<Value>& value = node.mapped().task.value;
  if (!value) return;
  values_.erase(*value);
  if (std::get<Done>(node.mapped().state).is_resident) cache_.Return(*value);
}

void JobRun::Stop() {
  stopped_ = true;
  ready_pinned_.clear();
  ready_pinned_work_.clear();
  ready_arrays_.clear();
}

std::vector<DataId> JobRun::Dissolve() {
  std::vector<DataId> data;
  for (const auto& [id, node] : nodes_) {
    const auto* const done = std::get_if<Done>(&node.state);
    if (done != nullptr && done->is_resident) {
      cache_.Return(*node.task.value);
    } else if (node.uses_left > 0) {
      data.push_back(NameOf(id));
    }
  }
  for (const auto& [step, stage] : stages_) data.push_back(stage.state);
  for (const Spent& spent : spent_) data.push_back(spent.data);
  std::ranges::sort(data);
  return data;
}

}  // namespace edgewise::coordinator
