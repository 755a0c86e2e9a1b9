// One job in one epoch: the tasks of the stages that are running, and the data between them.
#pragma once

#include <absl/container/inlined_vector.h>
#include <absl/container/node_hash_map.h>

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <variant>
#include <vector>

#include "algorithms/subtotal.h"
#include "common/clock.h"
#include "coordinator/planner/plan.h"
#include "coordinator/scheduler/value_cache.h"

namespace edgewise::coordinator {

struct StepTask {
  std::uint32_t step = 0;
  Task task;
  protocol::Processor processor{};  // Of a compute task, once it is ready.
};

class JobRun {
 public:
  struct Assignment {
    Rank rank{};
    protocol::Operation operation;
  };

  // Data that has had its last use.
  struct Spent {
    Site site;
    DataId data{};
  };

  enum class Outcome : std::uint8_t { kGoesOn, kTaskIsDone, kStageIsDone };

  // `serial` is its own, and goes into the names of its data. Its tasks are numbered on from
  // `last_id`. Keeps the two references.
  JobRun(const RankTable& ranks, ValueCache& cache, std::uint32_t serial, TaskId last_id)
      : ranks_(ranks), cache_(cache), serial_(serial), last_id_(last_id) {}

  TaskId last_id() const { return last_id_; }

  // Skips the work that is `saved`, the tasks whose value is resident or is being made for another
  // stage, and those that only they needed.
  void BeginStage(std::uint32_t step, const StageSpec& stage, const algorithms::TaskSet& saved);

  // What TakeCompute's task would run on, if there is one.
  std::optional<protocol::Processor> NextProcessor() const;
  bool has_open_orders() const { return open_orders_ > 0; }
  // Whether the end of the epoch would lose work that has started.
  bool has_unsaved_work() const;
  // Or work that has even finished.
  bool has_unsaved_results() const;
  // Null unless some worker has yet to report on it.
  const StepTask* FindRunning(TaskId id) const;
  // Of a task that is ready or running.
  const StepTask& operator[](TaskId id) const { return nodes_.at(id); }
  // Whether this is not about the stretch that the task is in, but about an earlier one.
  bool IsStale(TaskId id, const protocol::TaskDone& done) const;
  Instant StartOf(TaskId running) const {
    return std::get<Running>(nodes_.at(running).state).since;
  }
  std::vector<TaskId> TasksRunningOn(Rank rank) const;
  // What a transfer carries, once its inputs are there.
  std::uint64_t BytesOf(TaskId transfer) const;

  // Each takes a task whose inputs are there. It must be started next.
  std::optional<TaskId> TakePinned(bool may_be_work);
  // A task of an array exists only from here on, so that a large job costs what it has running.
  TaskId TakeCompute();

  // Returns who is to do what. `free_worker` is for a task that can run anywhere.
  std::vector<Assignment> Start(TaskId id, Instant now, Rank free_worker = {});

  // Takes a worker's report. Returns false for one that is not awaited, such as a repeat.
  bool Close(TaskId id, Rank rank);
  // After Close, if the worker succeeded. The task is done when all its workers have, or else is
  // ready for its next stretch. Once done, it may be forgotten.
  Outcome Succeed(TaskId id, const protocol::TaskDone& done);

  // Adds the tasks that save the work that has finished. They wait for no task that is running. A
  // stage that is being saved already is left alone. Returns whether none was.
  bool BeginCheckpoint();

  // Starts no more tasks.
  void Stop();

  // Returns what it has borrowed to the cache, and gives the data that is the job's own to release.
  std::vector<DataId> Dissolve();
  // What has been spent since the last call. It is then no longer the job's to release.
  std::vector<Spent> TakeSpent() { return std::exchange(spent_, {}); }

 private:
  struct Waiting {
    std::size_t missing_inputs;
  };
  struct Ready {};
  struct Running {
    Instant since;
    absl::InlinedVector<Rank, 2> awaited;  // In order.
    std::size_t missing_successes;
    std::uint64_t most_bytes = 0;     // Of the output, on any worker so far.
    protocol::Processor processor{};  // A GPU, if the output is on one on any worker so far.
  };
  struct Done {
    Held output;
    bool is_resident = false;
  };

  // It lasts until its task is done, and its output has had its last use.
  struct Node : StepTask {
    std::variant<Waiting, Ready, Running, Done> state;
    TaskIds dependents;  // Those that wait for it.
    std::uint32_t uses_left = 0;
  };

  struct RunningStage {
    std::string algorithm;
    DataId state{};
    TaskId last{};
    std::optional<Saving> saving;
    std::vector<std::uint32_t> untaken;  // The indexes left of its array, last first.
    std::size_t open_work = 0;           // Tasks of its array that have started, and not finished.
    bool has_news = false;               // Work that no checkpoint has begun to save.
    std::optional<TaskId> pending;       // The delivery of a checkpoint.
  };

  // The ids that a plan's tasks have here, so far.
  using Adopted = std::vector<std::optional<TaskId>>;

  TaskId Adopt(std::uint32_t step, const Plan& plan, TaskId own_id, Adopted& adopted);
  TaskId Add(Node&& node);
  void WaitFor(TaskId id, TaskId earlier);
  void MakeReady(TaskId id);
  Outcome Finish(TaskId id, Held output);
  void Forget(TaskId id);

  DataId NameOf(TaskId id) const { return DataId{std::uint64_t{serial_} << 32U | Raw(id)}; }
  Held OutputOf(TaskId id) const { return std::get<Done>(nodes_.at(id).state).output; }
  protocol::Operation OperationOf(TaskId id, Rank rank) const;

  const RankTable& ranks_;
  ValueCache& cache_;
  const std::uint32_t serial_;
  TaskId last_id_;
  absl::node_hash_map<TaskId, Node> nodes_;
  std::map<Value, TaskId> values_;
  std::map<std::uint32_t, RunningStage> stages_;  // By step.
  std::deque<TaskId> ready_pinned_;
  std::deque<TaskId> ready_pinned_work_;
  std::deque<TaskId> ready_arrays_;
  std::size_t open_orders_ = 0;
  bool stopped_ = false;
  std::vector<Spent> spent_;
};

}  // namespace edgewise::coordinator
