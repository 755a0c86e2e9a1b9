// Decides which worker does what, and when.
//
// A state machine: events in, effects out, and no threads, sockets or clock inside. It knows
// tasks, transfers and values, and nothing of what they are for. It keeps these promises:
//
// - A worker has only a few more compute tasks than it runs at once, so fast workers take more. The
//   job that has had the least of the workers' time gets the next. Cores and GPUs are dealt apart.
// - Transfers are numbered in one sequence for the epoch, so all ranks meet them in the same order.
// - Data is released after its last use, but only when no open order uses it, even if its job has
//   long ended.
// - A stage begins once the steps before it have finished, and there is memory for it.
// - A job outlives its epoch, and in the next runs only the tasks that its checkpoint lacks.
// - A job that a worker runs out of memory for goes on more narrowly, or without that worker.
// - An event costs time in the jobs that it concerns, not in all that there are.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include "common/clock.h"
#include "coordinator/scheduler/job_run.h"
#include "coordinator/scheduler/job_steps.h"
#include "coordinator/scheduler/suspects.h"
#include "coordinator/scheduler/value_cache.h"

namespace edgewise::coordinator {

class Scheduler {
 public:
  struct Submitted {
    JobId job{};  // Higher for a later one. Never 0.
    std::vector<StepSpec> steps;
    std::vector<StepProgress> progress;  // By step, if it was begun before a restart.
  };
  struct Cancelled {
    JobId job{};
    bool saves_first = false;  // It starts no more work, and ends once what has finished is saved.
    std::string failure;       // If it is to end as failed instead, the reason.
  };
  struct Reported {
    WorkerId worker{};
    protocol::Report report;
  };
  // A checkpoint task that is running has delivered its sums. The stage's checkpoint now has these.
  struct Saved {
    JobId job{};
    std::uint32_t step = 0;
    algorithms::TaskSet tasks;
  };
  // The last task of a stage is running, and has delivered. The step goes on with another stage.
  struct Advanced {
    JobId job{};
    std::uint32_t step = 0;
    StageSpec next;
  };
  // The subgraph of a step that has not begun is known now.
  struct Sized {
    JobId job{};
    std::uint32_t step = 0;
    algorithms::MemoryNeed memory;
  };
  struct EpochBegan {
    RankTable ranks;
  };
  // The epoch is about to end: start no more work, and save what was started.
  struct Draining {};
  struct EpochEnded {
    EpochEnd end;
  };
  // Fails all jobs, when no worker will ever come.
  struct GaveUp {
    std::string reason;
  };
  struct GraphDropped {
    GraphId graph{};
  };
  // Has all workers time a transfer, in its turn. There must be an epoch.
  struct Probed {
    TaskId probe{};
    protocol::Operation measure;
  };
  // Time has passed, which no report may say for as long as a task takes.
  struct Ticked {};
  using Event = std::variant<Submitted, Cancelled, Reported, Saved, Advanced, Sized, EpochBegan,
                             Draining, EpochEnded, GaveUp, GraphDropped, Probed, Ticked>;

  struct Failure {
    protocol::TaskFailed cause;
    std::uint32_t step = 0;
  };
  // In each epoch.
  struct JobStarted {
    JobId job{};
  };
  // Comes once for each job.
  struct JobEnded {
    JobId job{};
    JobStatus status;
    std::optional<Failure> failure;
  };
  // As the root reports it.
  struct ProbeEnded {
    TaskId probe{};
    protocol::Report::Outcome outcome;
  };
  // There should be a new epoch, without these workers.
  struct RegroupWanted {
    std::set<WorkerId> aside;
    std::string reason;
  };
  using Effect = std::variant<Tell, JobStarted, JobEnded, ProbeEnded, RegroupWanted>;

  explicit Scheduler(Duration checkpoint_interval) : checkpoint_interval_(checkpoint_interval) {}

  std::vector<Effect> Handle(const Event& event, Instant now);

  // Whether the epoch is draining, and its end would now lose nothing.
  bool is_drained() const;
  // Why a job cannot go on until more workers come, if there is such a one.
  std::optional<std::string> WhyStarved() const;
  // Why a job could never run on the present workers.
  std::optional<std::string> WhyRefused(const Submitted& job) const;
  static double ProgressOf(const Submitted& job);

  // Also one that has ended, until its last order has. Only then can it be submitted again.
  bool Knows(JobId id) const { return jobs_.contains(id); }
  // Whether it was cancelled, and is still being saved.
  bool IsClosing(JobId id) const { return Knows(id) && jobs_.at(id).mode == Mode::kClosing; }
  std::vector<JobId> RunningJobs() const { return {running_.begin(), running_.end()}; }
  // Of a job that has not ended.
  JobStatus Status(JobId id, Instant now) const;
  // What the stages that are running need together.
  algorithms::MemoryNeed memory_in_use() const { return memory_in_use_; }
  // What a worker must have in order to join: enough for those, and for each stage that has had
  // room.
  std::uint64_t memory_to_join() const;
  // Null unless the task is running, in this epoch, for a job that has not ended, and its stage has
  // not delivered.
  const StepTask* FindWanted(const protocol::TaskKey& key) const;

 private:
  enum class Mode : std::uint8_t {
    kWorking,
    kClosing,
    kHalted,  // For lack of memory, until the next epoch.
    kEnded,   // And only waiting for its open orders.
  };

  // How a job gets along with the memory that it has turned out to lack.
  struct Narrowing {
    std::map<WorkerId, std::uint32_t> most_threads;
    bool needs_all_memory = false;  // No other stage runs beside one of its own.
    std::set<WorkerId> aside;
  };

  // The least gets the next slot: how long its tasks have held slots, and how many it holds.
  using Hunger = std::tuple<Duration, std::size_t, JobId>;

  // One for the cores of the workers, and one for their GPUs.
  template <typename T>
  struct ByProcessor {
    T& operator[](protocol::Processor processor) { return each[Raw(processor)]; }

    std::array<T, protocol::kProcessors.size()> each{};
  };

  // What a job has had of one kind of processor.
  struct Diet {
    Duration served{};
    std::size_t slots_held = 0;
    std::optional<Hunger> hunger;  // If it is among the hungry.
  };

  struct LiveJob {
    bool is_active() const { return run && mode <= Mode::kClosing; }

    JobSteps steps;
    Mode mode = Mode::kWorking;
    std::optional<Failure> closing_failure;
    std::unique_ptr<JobRun> run;    // Null while queued.
    algorithms::MemoryNeed memory;  // Its parts of the memory in use, and of the running stages.
    std::size_t stages = 0;
    Instant next_checkpoint;
    ByProcessor<Diet> diets;
    Suspects suspects;
    int broken_epochs = 0;  // Since its last checkpoint, with one of its transfers open.
    Narrowing narrowing;
    bool has_computed = false;  // On cores, in this epoch.
  };

  // All that starts anew with each epoch.
  struct EpochState {
    RankTable ranks;
    protocol::Hello tightest;  // The worker with the least memory.
    absl::flat_hash_map<WorkerId, Rank> rank_of;
    // A worker is here once for each task that it has room for.
    ByProcessor<std::deque<Rank>> free_slots;
    std::uint64_t sequence = 0;
    std::uint64_t backlog = 0;               // The bytes of the transfers that are open.
    std::map<TaskId, std::uint64_t> probes;  // Those that are open, with their bytes.
    ValueCache cache;
    bool is_draining = false;
    std::uint32_t stages_begun = 0;
  };

  void On(const Submitted& event);
  void On(const Cancelled& event);
  void On(const Reported& event);
  void On(const Saved& event);
  void On(const Advanced& event);
  void On(const Sized& event);
  void On(const EpochBegan& event);
  void On(const Draining& event);
  void On(const EpochEnded& event);
  void On(const GaveUp& event);
  void On(const GraphDropped& event);
  void On(const Probed& event);
  void On(const Ticked& event);
  void OnDone(JobId id, TaskId task, Rank rank, protocol::TaskDone done);
  void OnProbeReport(Rank rank, const protocol::Report& report);
  std::optional<Failure> Judge(LiveJob& job, const EpochEnd& end) const;

  // After each event, these do all that can be done.
  void Proceed();
  void Attend(JobId id);
  // Returns whether it filled any.
  bool FillSlots(protocol::Processor processor);

  void TouchAllThatRun();
  void NoteHunger(JobId id, LiveJob& job, std::optional<protocol::Processor> wanted);
  void NoteSuspicion(JobId id, const LiveJob& job);
  void Issue(JobId id, TaskId task, Rank free_worker = {});
  void End(JobId id, JobState state, std::optional<Failure> failure = {});
  void Close(JobId id);
  void Abandon(JobId id, JobRun& run);
  void Forget(JobId id);
  void ReleaseSpent(JobRun& run);
  void ReleaseUnused(std::vector<DataId> data, bool keeps_cache = true);
  void TellAll(const protocol::ToWorker& message);

  // All that turns on memory; in scheduler_memory.cc
  void BeginStages();
  // Returns whether all that were ready have begun.
  bool BeginStagesOf(JobId id);
  bool FindRoom(JobId id, std::uint32_t index);
  void BeginStage(JobId id, std::uint32_t step);
  void Recount(LiveJob& job);
  std::uint32_t ThreadsFor(const LiveJob& job, const Member& member) const;
  // Returns whether there is another way for the job to go on.
  bool Narrow(JobId id, Rank rank, const protocol::TaskFailed& cause);
  void Regroup(std::string reason);
  algorithms::MemoryNeed NeedOf(const JobSteps::Step& step) const;

  const Duration checkpoint_interval_;
  std::optional<EpochState> epoch_;
  std::map<JobId, LiveJob> jobs_;

  // Indexes of those.
  std::set<JobId> newcomers_;             // They have never begun.
  std::set<JobId> resuming_;              // They have, and another stage is ready.
  std::set<JobId> running_;               // They have a run.
  std::map<JobId, Instant> starting_;     // Newcomers that began a moment ago.
  ByProcessor<std::set<Hunger>> hungry_;  // They have compute tasks to hand out.
  std::set<JobId> suspected_;             // The first of them runs alone.
  std::set<JobId> with_aside_;
  std::optional<JobId> has_all_memory_;
  std::deque<JobId> touched_;  // The event in hand may have given them something to do.
  bool may_begin_ = false;     // Likewise for those that wait.

  struct GraphUse {
    std::size_t jobs = 0;
    bool is_dropped = false;
  };
  std::map<GraphId, GraphUse> graphs_;  // Those that jobs use.

  std::set<WorkerId> last_members_;
  ByProcessor<Duration> least_served_;  // Of the jobs that last had compute tasks to hand out.
  algorithms::MemoryNeed memory_in_use_;
  std::size_t running_stages_ = 0;
  TaskId last_stale_task_{};  // A job that is taken up again must not meet its own old tasks.
  std::uint32_t last_run_ = 0;
  Instant now_;                  // Of the event in hand.
  std::vector<Effect> effects_;  // Likewise.
};

}  // namespace edgewise::coordinator
