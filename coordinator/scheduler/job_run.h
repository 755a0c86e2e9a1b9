// One job in one epoch: the state of each of its tasks, and the operations that they stand for.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <set>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "coordinator/planner/plan.h"
#include "coordinator/scheduler/residency.h"

namespace edgewise {

class JobRun {
 public:
  struct Assignment {
    Rank rank{};
    Operation operation;
  };

  // Skips the tasks whose output is resident, and those that only they needed. Outputs are named
  // from `first_data` on, a name for each task of the plan. Keeps a reference to both steps and
  // residency.
  JobRun(std::span<const StepSpec> steps, const RankTable& ranks, Residency& residency,
         DataId first_data);

  const Plan& plan() const { return plan_; }
  bool has_ready_compute() const { return !ready_computes_.empty(); }
  bool has_open_orders() const { return open_orders_ > 0; }
  bool is_complete() const { return unfinished_ == 0; }
  // Whether some worker has yet to report on it.
  bool IsRunning(TaskId id) const;
  // What a transfer carries, once its inputs are there.
  std::uint64_t BytesOf(TaskId transfer) const;

  // Each takes a task whose inputs are there. It must be started next.
  std::optional<TaskId> TakePinned();
  TaskId TakeCompute();

  // Returns who is to do what. `free_worker` is for a task that can run anywhere.
  std::vector<Assignment> Start(TaskId id, Rank free_worker = {});

  // Takes a worker's report. Returns false for one that is not awaited, such as a repeat.
  bool Close(TaskId id, Rank rank);
  // After Close, if the worker succeeded. The task is done when all its workers have.
  void Succeed(TaskId id, std::uint64_t output_bytes);

  // Starts no more tasks.
  void Stop();

  // Resident data that this job counts on, and the data that is the job's own to release.
  const std::vector<DataId>& borrowed() const { return borrowed_; }
  const std::vector<DataId>& owned() const { return owned_; }

 private:
  struct Unneeded {};
  struct Waiting {
    std::size_t missing_inputs;
  };
  struct Ready {};
  struct Running {
    std::set<Rank> awaited;
    std::size_t missing_successes;
  };
  struct Done {
    Held output;
  };
  using State = std::variant<Unneeded, Waiting, Ready, Running, Done>;

  void MarkNeeded(TaskId id);
  void MakeReady(TaskId id);
  void Finish(TaskId id, Held output);

  DataId NameOfOutput(TaskId id) const { return DataId{Raw(first_data_) + Raw(id)}; }
  Held OutputOf(TaskId id) const { return std::get<Done>(states_[Raw(id)]).output; }
  Held ReplicaOf(TaskId id) const;
  Operation OperationOf(TaskId id) const;

  std::span<const StepSpec> steps_;
  Residency& residency_;
  const std::uint32_t worker_count_;
  const DataId first_data_;
  const Plan plan_;
  std::vector<State> states_;
  std::vector<std::vector<TaskId>> dependents_;  // Those that wait for a task.
  std::deque<TaskId> ready_pinned_;
  std::deque<TaskId> ready_computes_;
  std::size_t unfinished_ = 0;
  std::size_t open_orders_ = 0;
  bool stopped_ = false;
  std::vector<DataId> borrowed_;
  std::vector<DataId> owned_;
};

}  // namespace edgewise
