// The coordinator, less the network: the state machines and the stores, behind one lock.
#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "common/allocations.h"
#include "common/log.h"
#include "coordinator/archive.h"
#include "coordinator/control.h"
#include "coordinator/overview.h"
#include "coordinator/part_store.h"

namespace edgewise::coordinator {

struct CoordinatorConfig {
  std::uint32_t min_workers = 1;
  Duration worker_timeout = std::chrono::seconds(10);
  // No worker will come after the first ones, so once they are lost a job fails instead of waiting.
  bool is_private = false;
  // But for one on the CPU, which a call of StandBy brings.
  bool has_stand_in = false;
  comms::CommsConfig comms;
  bool seals_links = false;  // Workers encrypt what they send each other.
  Duration checkpoint_interval = std::chrono::seconds(30);
  Retention retention;
};

// Any thread may call. Work that grows with a graph is done outside the lock.
class Coordinator {
 public:
  // Takes a message for a worker. It is called under the lock, and must not wait.
  using Outbox = std::function<void(protocol::ToWorker)>;

  // Goes on with what is in the archive.
  Coordinator(const CoordinatorConfig& config, Logger log,
              const std::shared_ptr<Archive>& archive = std::make_shared<Archive>());

  static constexpr Duration kWatchInterval = std::chrono::milliseconds(100);

  // Saves what the jobs have computed, and dismisses all workers. If the archive is durable they
  // are to come back, and otherwise the jobs fail.
  void Stop();

  // Whoever calls for a client or a worker holds this meanwhile. What needs a whole graph in
  // vectors, such as choosing a subgraph, then lies in the archive's scratch files.
  Stewardship OutOfCore() const { return Stewardship(pager_); }
  std::filesystem::path scratch_folder() const { return archive_->scratch_folder(); }

  // For workers; in coordinator_workers.cc

  WorkerId Attach(const protocol::Hello& hello, Outbox outbox);
  void Hear(WorkerId worker, const protocol::FromWorker& message);
  // The outbox is not used after this.
  void Detach(WorkerId worker, const std::string& reason);
  // Waits until the coordinator stops, or has lost its last worker. In that case `attach` is to
  // bring the stand-in, with which the jobs go on from their checkpoints, or to throw.
  void StandBy(const std::function<void()>& attach);
  Parcel InputOf(const protocol::TaskKey& key);
  void TakeOutput(const protocol::TaskKey& key, Inflow packed);

  // Is told a job's status while a call waits for its end, and returns whether to wait on.
  using Watcher = std::function<bool(const JobStatus&)>;

  // Graphs; in coordinator_graphs.cc

  void CheckRoomFor(const UploadOptions& options, std::uint64_t edges) const;
  GraphInfo PutGraph(GraphContent content, const UploadOptions& options);
  GraphInfo KeepGraph(const std::string& job, const std::string& step, const UploadOptions& options,
                      const Watcher& goes_on);
  // A temporary graph's lifetime starts again.
  GraphInfo RenewGraph(const std::string& name);
  std::vector<GraphInfo> ListGraphs() const;
  void DropGraph(const std::string& name);
  // It has a lock of its own.
  PartStore& parts() { return parts_; }

  // Jobs; in coordinator_jobs.cc

  // Returns the earlier job instead, if there is one with the same request id.
  JobStatus Submit(const Job& job);
  std::vector<std::string> ExplainJob(const Job& job, ExplainFormat format) const;
  std::vector<JobStatus> ListJobs() const;
  // Returns as soon as the job has ended, or else after `patience`.
  JobStatus AwaitJob(const std::string& id, Duration patience = {}) const;
  // Calls `goes_on` with the status at once, and then at each interval until the job has ended.
  JobStatus WatchJob(const std::string& id, const Watcher& goes_on) const;
  // Waits a moment for its finished work to be saved.
  JobStatus Cancel(const std::string& id);
  // Does nothing unless it has failed or was cancelled.
  JobStatus Retry(const std::string& id);
  // Waits for the job, and then is as StreamRows. A result that is damaged is computed again.
  void ReadResult(const std::string& id, const ResultOptions& options, const Watcher& goes_on,
                  std::size_t part_bytes, const std::function<bool(RecordBatch)>& sink);
  // Both are for a job that has ended.
  ResultTable ResultOf(const std::string& id, const std::string& output = "") const;
  void ForgetJob(const std::string& id);

  // The cluster; in coordinator_cluster.cc

  // Returns as soon as ranks are published, or else after `patience`.
  ClusterStatus AwaitCluster(Duration patience = {}) const;
  Duration TimeTransfer(const TransferSpec& transfer);

  // For the cluster's status.
  void SetDashboardUrl(std::string url);
  // Leaves out the first `known_spans` there ever were.
  Overview Survey(std::uint64_t known_spans) const;

 private:
  Coordinator(const CoordinatorConfig& config, Logger log, const std::shared_ptr<Archive>& archive,
              Archive::Contents contents);

  std::shared_ptr<const GraphRecord> GetGraph(const std::string& name) const;
  BoundJob Bind(const Job& job) const;
  std::optional<JobStatus> FindRepeated(const Job& job);
  // From memory, or else from the archive.
  JobWork WorkOf(const std::string& id) const;
  // Throws the job's error unless it is done.
  JobWork AwaitWork(const std::string& id, const Watcher& goes_on);
  JobStatus Revive(const std::string& id, JobWork work);

  // A copy of all that a running task is about, to work with outside the lock.
  struct Assignment {
    std::uint32_t index = 0;
    Task task;
    BoundStep step;
    StepCourse course;
    StepResults results;
  };
  Assignment AssignmentOf(const protocol::TaskKey& key);
  void TakeCheckpoint(const protocol::TaskKey& key, const Assignment& from,
                      algorithms::Checkpoint more);
  void TakeStage(const protocol::TaskKey& key, const Assignment& from, Tables tables);
  void TakeResult(const protocol::TaskKey& key, const Assignment& from, FrozenTables tables);

  // What goes to the archive and leaves it; in coordinator_keeping.cc

  void KeepHouse();
  void StoreProgress(JobId id);
  void StoreResult(JobId id, const JobWork& work, std::uint32_t step);
  // These need the lock.
  void NoteUnstored(JobRecord& job, std::uint32_t step);
  void StoreEnd(JobRecord& job);
  void LetGoIfStored(JobRecord& job) const;
  void Expire();
  void Remove(std::span<const JobId> ids);
  // Failing to store must not stop what still can go on. Returns the warning that it has logged.
  std::string TryToStore(std::string_view what, const std::function<void()>& store) const;

  // The rest need the lock.

  void Raise(const Control::Event& event);
  void Apply(const Tell& tell);
  void Apply(const Membership::Admitted& effect);
  void Apply(const Membership::Removed& effect);
  void Apply(const Membership::Published& effect);
  void Apply(const Membership::DrainWanted& effect);
  void Apply(const Membership::Retracted& effect);
  void Apply(const Scheduler::JobStarted& effect);
  void Apply(const Scheduler::JobEnded& effect);
  void Apply(const Scheduler::ProbeEnded& effect);
  void Apply(const Scheduler::RegroupWanted& effect);

  JobRecord& Accept(const std::string& request_id, JobWork work);
  void Schedule(JobRecord& job);
  // Each ends once its finished work is saved, or else after a while: as cancelled, or with a
  // failure.
  void WindUp(std::unique_lock<std::mutex>& lock, const std::vector<JobId>& ids,
              const std::string& failure = "");
  void Forget(const GraphRecord& graph);
  void GiveUpIfDeserted();
  void CheckRunning() const;
  // Throws unless the task is still wanted.
  JobRecord& JobOf(const protocol::TaskKey& key);
  JobStatus StatusOf(const JobRecord& job) const;
  // What the scheduler says of a job, with all that it does not know.
  JobStatus StatusOf(const JobRecord& job, JobStatus status) const;

  const CoordinatorConfig config_;
  const Logger log_;
  const std::shared_ptr<Archive> archive_;
  const std::shared_ptr<Steward> pager_;  // Null if the archive has no scratch folder.
  PartStore parts_{archive_->scratch_folder(), std::bind_front(&Archive::CheckRoomFor, archive_)};
  std::mutex checkpoint_mutex_;  // Taken first. It keeps checkpoints in order on their way to disk.
  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;  // Of a job's or a probe's end, or of the members.
  Control control_;
  GraphStore graphs_;
  JobStore jobs_;
  std::set<JobId> behind_;  // Those with steps that are unstored.
  Activity activity_;
  std::string dashboard_url_;
  std::map<WorkerId, Outbox> outboxes_;
  std::map<TaskId, protocol::Report::Outcome> probe_outcomes_;  // Until they are fetched.
  WorkerId last_worker_{};
  GraphId last_graph_;
  JobId last_job_;
  TaskId last_probe_{};
  Epoch epoch_;  // The last that was published.
  bool awaits_stand_in_ = config_.has_stand_in;
  std::string last_loss_;  // Of a worker.
  std::string takeover_;   // What every job is told, once the stand-in has come.
  std::string desertion_ = "all workers of the local cluster were lost";  // Why jobs fail then.
  bool stopped_ = false;
  std::jthread ticker_;
  std::jthread housekeeper_;  // Apart, since it waits for the disk.
};

}  // namespace edgewise::coordinator
