// The coordinator, less the network: the state machines and the stores, behind one lock.
#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "common/log.h"
#include "coordinator/archive.h"
#include "coordinator/control.h"
#include "coordinator/overview.h"

namespace edgewise::coordinator {

struct CoordinatorConfig {
  std::uint32_t min_workers = 1;
  Duration worker_timeout = std::chrono::seconds(10);
  // No worker will come after the first ones, so once they are lost a job fails instead of waiting.
  bool is_private = false;
  comms::CommsConfig comms;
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

  // Dismisses all workers. If the archive is durable, it first saves what the jobs have computed,
  // and the workers are to come back. Otherwise the jobs fail.
  void Stop();

  // For workers; in coordinator_workers.cc

  WorkerId Attach(const protocol::Hello& hello, Outbox outbox);
  void Hear(WorkerId worker, const protocol::FromWorker& message);
  // The outbox is not used after this.
  void Detach(WorkerId worker, const std::string& reason);
  Bytes InputOf(const protocol::TaskKey& key);
  void TakeOutput(const protocol::TaskKey& key, std::span<const std::byte> packed);

  // For clients; in coordinator_clients.cc

  void CheckRoomFor(const UploadOptions& options) const;
  GraphInfo PutGraph(const Graph& graph, const UploadOptions& options,
                     std::optional<Lineage> lineage = {});
  // Of a job that has ended.
  GraphInfo KeepGraph(const std::string& job, const std::string& step,
                      const UploadOptions& options);
  std::shared_ptr<const GraphRecord> GetGraph(const std::string& name) const;
  // A temporary graph's lifetime starts again.
  GraphInfo RenewGraph(const std::string& name);
  std::vector<GraphInfo> ListGraphs() const;
  void DropGraph(const std::string& name);

  // Returns the earlier job instead, if there is one with the same request id.
  JobStatus Submit(const Job& job);
  std::vector<std::string> ExplainJob(const Job& job, ExplainFormat format) const;
  std::vector<JobStatus> ListJobs() const;
  // Returns as soon as the job has ended, or else after `patience`.
  JobStatus AwaitJob(const std::string& id, Duration patience = {}) const;
  // Calls `goes_on` with the status at once, and then at each interval until the job has ended.
  JobStatus WatchJob(const std::string& id,
                     const std::function<bool(const JobStatus&)>& goes_on) const;
  JobStatus Cancel(const std::string& id);
  // Both are for a job that has ended.
  void ForgetJob(const std::string& id);
  ResultTable ResultOf(const std::string& id, const ResultOptions& options = {}) const;

  // Returns as soon as ranks are published, or else after `patience`.
  ClusterStatus AwaitCluster(Duration patience = {}) const;
  Duration TimeTransfer(const TransferSpec& transfer);

  // For the dashboard; in coordinator_clients.cc

  // For the cluster's status.
  void SetDashboardUrl(std::string url);
  // Leaves out the first `known_spans` there ever were.
  Overview Survey(std::uint64_t known_spans) const;

 private:
  Coordinator(const CoordinatorConfig& config, Logger log, const std::shared_ptr<Archive>& archive,
              Archive::Contents contents);

  BoundJob Bind(const Job& job) const;
  std::optional<JobStatus> FindRepeated(const Job& job) const;
  void Tick(Duration elapsed);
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
                      algorithms::Checkpoint round);
  void TakeStage(const protocol::TaskKey& key, const Assignment& from, Tables tables);
  void TakeResult(const protocol::TaskKey& key, const Assignment& from, Tables tables);
  void StoreCourses(JobId id);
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

  const JobRecord& Accept(const std::string& request_id, const BoundJob& bound);
  void Forget(const GraphRecord& graph);
  void GiveUpIfDeserted();
  void CheckRunning() const;
  // Throws unless the task is still wanted.
  JobRecord& JobOf(const protocol::TaskKey& key);
  JobStatus StatusOf(const JobRecord& job) const;

  const CoordinatorConfig config_;
  const Logger log_;
  const std::shared_ptr<Archive> archive_;
  std::mutex checkpoint_mutex_;  // Taken first. It keeps checkpoints in order on their way to disk.
  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;  // Of a job's or a probe's end, or of the ranks.
  Control control_;
  GraphStore graphs_;
  JobStore jobs_;
  Activity activity_;
  std::string dashboard_url_;
  std::map<WorkerId, Outbox> outboxes_;
  std::map<TaskId, protocol::Report::Outcome> probe_outcomes_;  // Until they are fetched.
  WorkerId last_worker_{};
  GraphId last_graph_;
  JobId last_job_;
  TaskId last_probe_{};
  Epoch epoch_;  // The last that was published.
  bool stopped_ = false;
  std::jthread ticker_;
};

}  // namespace edgewise::coordinator
