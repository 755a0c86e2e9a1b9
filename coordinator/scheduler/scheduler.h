// Decides which worker does what, and when.
//
// A state machine: events in, effects out, and no threads, sockets or clock inside. It knows
// tasks, transfers and values, and nothing of what they are for. It keeps these promises:
//
// - A worker has only a few more compute tasks than it runs at once, so fast workers take more. The
//   job that has had the least of the workers' time gets the next.
// - Transfers are numbered in one sequence for the epoch, so all ranks meet them in the same order.
// - Data is released after its last use, but only when no open order uses it, even if its job has
//   long ended.
// - A stage begins once the steps before it have finished, and there is memory for it.
// - A job outlives its epoch, and in the next runs only the tasks that its checkpoint lacks.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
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
  using Event = std::variant<Submitted, Cancelled, Reported, Saved, Advanced, Sized, EpochBegan,
                             Draining, EpochEnded, GaveUp, GraphDropped, Probed>;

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
  using Effect = std::variant<Tell, JobStarted, JobEnded, ProbeEnded>;

  explicit Scheduler(Duration checkpoint_interval) : checkpoint_interval_(checkpoint_interval) {}

  std::vector<Effect> Handle(const Event& event, Instant now);

  // Whether the epoch is draining, and its end would now lose nothing.
  bool is_drained() const;
  // Why a job cannot go on until more workers come, if there is such a one.
  std::optional<std::string> WhyStarved() const;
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
  struct LiveJob {
    JobSteps steps;
    Suspects suspects;
    int broken_epochs = 0;  // Since its last checkpoint, with one of its transfers open.
    Duration served{};      // How long its compute tasks have held workers' slots.
    Instant next_checkpoint;
    std::size_t slots_held = 0;   // Now.
    std::unique_ptr<JobRun> run;  // Null while queued.
    bool ended = false;           // And only waiting for its open orders.
  };

  // All that starts anew with each epoch.
  struct EpochState {
    RankTable ranks;
    protocol::Hello tightest;  // The worker with the least memory.
    absl::flat_hash_map<WorkerId, Rank> rank_of;
    std::deque<Rank> free_slots;  // A worker is here once for each task that it has room for.
    std::uint64_t sequence = 0;
    std::uint64_t backlog = 0;               // The bytes of the transfers that are open.
    std::map<TaskId, std::uint64_t> probes;  // Those that are open, with their bytes.
    ValueCache cache;
    bool is_draining = false;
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

  void OnDone(JobId id, TaskId task, Rank rank, protocol::TaskDone done);
  void OnProbeReport(Rank rank, const protocol::Report& report);
  std::optional<Failure> Judge(LiveJob& job, const EpochEnd& end) const;

  // After each event, these do all that can be done.
  void ReviewJobs();
  void IssueTasks();

  void ForgetEndedJobs();
  void BeginStages();
  void BeginStage(JobId id, std::uint32_t step);
  void Issue(JobId id, TaskId task, Rank free_worker = {});
  void End(JobId id, JobState state, std::optional<Failure> failure = {});
  void ReleaseSpent(JobRun& run);
  void ReleaseUnused(std::vector<DataId> data, bool keeps_cache = true);
  void TellAll(const protocol::ToWorker& message);
  algorithms::MemoryNeed NeedOf(const JobSteps::Step& step) const;
  std::optional<JobId> JobThatRunsAlone() const;

  const Duration checkpoint_interval_;
  std::optional<EpochState> epoch_;
  std::map<JobId, LiveJob> jobs_;
  std::set<GraphId> dropped_;  // Until no job is left that could make them resident again.
  Duration least_served_{};    // Of the jobs that last had compute tasks to hand out.
  // Most events are reports that end nothing but a task. Only after others are all jobs searched
  // for one to forget, for a stage to begin, and for the next two.
  bool needs_review_ = false;
  algorithms::MemoryNeed memory_in_use_;
  std::optional<JobId> alone_;
  std::uint32_t last_run_ = 0;
  Instant now_;                  // Of the event in hand.
  std::vector<Effect> effects_;  // Likewise.
};

}  // namespace edgewise::coordinator
