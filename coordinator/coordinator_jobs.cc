// What the coordinator does with jobs. Whatever it acknowledges is in the archive first.
#include <algorithm>
#include <array>

#include "common/errors.h"
#include "common/text.h"
#include "coordinator/coordinator.h"
#include "coordinator/planner/explain.h"
#include "coordinator/steps/result_rows.h"

namespace edgewise::coordinator {
namespace {

// For a worker that is frozen, or sums that are very many. A cancel must not seem to hang.
constexpr Duration kTimeToWindUp = std::chrono::seconds(4);

void CheckIsDone(const JobStatus& status) {
  if (status.error) throw Error(*status.error);
  if (status.state == JobState::kCancelled)
    Fail(ErrorCode::kCancelled, "job {} was cancelled", status.id);
  if (status.state != JobState::kDone) Reject("job {} has not ended", status.id);
}

// As it was before it began.
JobStatus FreshStatus(JobId id, const BoundJob& bound) {
  JobStatus status{.id = ToString(id), .description = bound.Describe()};
  for (const JobOutput& output : bound.outputs) status.outputs.push_back(output.name);
  return status;
}

}  // namespace

BoundJob Coordinator::Bind(const Job& job) const {
  return BindJob(job, [this](const std::string& name) { return GetGraph(name); });
}

JobStatus Coordinator::Submit(const Job& job) {
  if (!job.request_id.empty()) CheckName("request", job.request_id);
  while (true) {
    if (const std::optional<JobStatus> earlier = FindRepeated(job)) return *earlier;
    JobWork work(Bind(job));
    archive_->Inherit(work);

    std::unique_lock lock(mutex_);
    CheckRunning();
    // A graph may have been dropped or replaced while the job was being bound.
    const auto is_held = [&](const auto& graph) { return graphs_.Holds(*graph); };
    if (jobs_.FindRequest(job.request_id) != nullptr ||
        !std::ranges::all_of(work.bound.Graphs(), is_held))
      continue;
    const JobRecord& accepted = Accept(job.request_id, std::move(work));
    JobStatus status = StatusOf(accepted);
    if (const JobId id = accepted.id; !accepted.unstored.empty()) {
      lock.unlock();
      StoreProgress(id);
    }
    return status;
  }
}

std::optional<JobStatus> Coordinator::FindRepeated(const Job& job) {
  std::unique_lock lock(mutex_);
  const JobRecord* const record = jobs_.FindRequest(job.request_id);
  if (record == nullptr) return std::nullopt;
  JobStatus status = StatusOf(*record);
  lock.unlock();

  std::optional<JobWork> earlier;
  try {
    earlier = WorkOf(status.id);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::kDataLoss) throw;
    return status;
  }

  // Its graphs may well have been dropped since.
  const std::vector<std::shared_ptr<const GraphRecord>> graphs = earlier->bound.Graphs();
  const auto find_graph = [&](const std::string& name) {
    const auto own =
        std::ranges::find(graphs, name, [](const auto& graph) { return graph->info.name; });
    return own != graphs.end() ? *own : GetGraph(name);
  };
  // An id that is used twice by mistake must not pass off one job's result as another's.
  if (!AskTheSame(earlier->bound, BindJob(job, find_graph))) {
    Fail(ErrorCode::kAlreadyExists,
         "the request id {} is that of job {}, which asks for something else",
         Quoted(job.request_id), status.id);
  }
  const bool has_stopped = HasEnded(status.state) && status.state != JobState::kDone;
  return has_stopped ? Revive(status.id, std::move(*earlier)) : status;
}

JobRecord& Coordinator::Accept(const std::string& request_id, JobWork work) {
  const JobId id = Next(last_job_);
  if (const auto reason = control_.scheduler().WhyRefused(work.ToSchedule(id)))
    throw Error(ErrorCode::kResourceExhausted, *reason);

  last_job_ = id;
  JobRecord fresh{.id = id, .request_id = request_id, .status = FreshStatus(id, work.bound)};
  fresh.work = std::make_unique<JobWork>(std::move(work));
  archive_->AddJob(fresh);
  JobRecord& job = jobs_.Add(std::move(fresh));
  log_->info("job={} submitted: {}", job.status.id, job.status.description);

  // What it has inherited lies under another job's name.
  for (std::uint32_t step = 0; archive_->holds_jobs() && step < job.work->results.size(); ++step) {
    if (job.work->has_begun(step)) NoteUnstored(job, step);
  }
  Schedule(job);
  GiveUpIfDeserted();
  return job;
}

std::vector<std::string> Coordinator::ExplainJob(const Job& job, ExplainFormat format) const {
  const JobWork work(Bind(job));
  std::vector<FinalStep> then;
  for (const auto& [name, rows] : work.bound.outputs) {
    if (rows.tops.empty()) continue;
    const std::uint64_t count = std::ranges::min(rows.tops, {}, &TopRows::count).count;
    then.push_back({rows.step, fmt::format("keep the top {} as {}", count, name)});
  }

  std::unique_lock lock(mutex_);
  const RankTable* const published = control_.membership().ranks();
  const RankTable ranks = published != nullptr
                              ? *published
                              : RankTable{.members = {{.hello = {.name = "yet to join"}}}};
  lock.unlock();
  return Explain(work.ToSchedule({}).steps, then, ranks, format);
}

std::vector<JobStatus> Coordinator::ListJobs() const {
  const std::scoped_lock lock(mutex_);
  std::vector<JobStatus> list;
  for (const auto& [id, job] : jobs_.all()) list.push_back(StatusOf(job));
  return list;
}

JobStatus Coordinator::AwaitJob(const std::string& id, Duration patience) const {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, patience, [&] { return jobs_.Get(id).has_ended(); });
  return StatusOf(jobs_.Get(id));
}

JobStatus Coordinator::WatchJob(const std::string& id, const Watcher& goes_on) const {
  JobStatus status = AwaitJob(id);
  while (goes_on(status) && !HasEnded(status.state)) status = AwaitJob(id, kWatchInterval);
  return status;
}

JobStatus Coordinator::Cancel(const std::string& id) {
  std::unique_lock lock(mutex_);
  const JobId job = jobs_.Get(id).id;
  if (jobs_[job].has_ended()) return StatusOf(jobs_[job]);
  CheckRunning();
  WindUp(lock, {job});
  JobStatus status = StatusOf(jobs_.Get(id));
  lock.unlock();
  StoreProgress(job);
  return status;
}

void Coordinator::WindUp(std::unique_lock<std::mutex>& lock, const std::vector<JobId>& ids,
                         const std::string& failure) {
  const auto is_closing = [this](JobId id) { return control_.scheduler().IsClosing(id); };
  for (const JobId id : ids) Raise(Scheduler::Cancelled{id, /*saves_first=*/true, failure});
  changed_.wait_for(lock, kTimeToWindUp, [&] { return std::ranges::none_of(ids, is_closing); });
  for (const JobId id : ids) {
    if (is_closing(id)) Raise(Scheduler::Cancelled{id});
  }
}

JobStatus Coordinator::Retry(const std::string& id) {
  JobStatus status = AwaitJob(id);
  if (!HasEnded(status.state) || status.state == JobState::kDone) return status;
  return Revive(id, WorkOf(id));
}

JobStatus Coordinator::Revive(const std::string& id, JobWork work) {
  std::unique_lock lock(mutex_);
  // Workers may still be cutting its tasks short.
  while (jobs_.Get(id).has_ended() && control_.scheduler().Knows(jobs_.Get(id).id)) {
    CheckRunning();
    changed_.wait_for(lock, kWatchInterval);
  }
  JobRecord& job = jobs_.Get(id);
  if (!job.has_ended()) return StatusOf(job);

  CheckRunning();
  archive_->ReviveJob(job.id);
  jobs_.NoteRevived(job);
  job.status = FreshStatus(job.id, work.bound);
  job.is_end_stored = false;
  if (!job.work) job.work = std::make_unique<JobWork>(std::move(work));
  log_->info("job={} is taken up again", id);
  if (!job.work->loss.empty()) log_->error("{}", job.work->loss);
  Schedule(job);
  GiveUpIfDeserted();
  return StatusOf(job);
}

void Coordinator::ForgetJob(const std::string& id) {
  std::unique_lock lock(mutex_);
  // The checkpoints of a local cluster outlast its jobs.
  if (const JobRecord& job = jobs_.Get(id); !job.is_done() && !archive_->holds_jobs()) {
    const JobId stopped = job.id;
    lock.unlock();
    StoreProgress(stopped);
    lock.lock();
  }
  const JobRecord& job = jobs_.Get(id);
  if (!job.has_ended()) Reject("job {} has not ended; cancel it first", id);
  Remove(std::array{job.id});
}

JobWork Coordinator::WorkOf(const std::string& id) const {
  std::unique_lock lock(mutex_);
  const JobRecord& job = jobs_.Get(id);
  if (job.work) return *job.work;
  const JobId stored = job.id;
  lock.unlock();
  return archive_->ReadJob(stored);
}

JobWork Coordinator::AwaitWork(const std::string& id, const Watcher& goes_on) {
  while (true) {
    const JobStatus status = WatchJob(id, goes_on);
    if (!HasEnded(status.state)) Fail(ErrorCode::kCancelled, "the call was cancelled");
    CheckIsDone(status);
    JobWork work = WorkOf(id);
    if (work.is_complete()) return work;
    if (work.loss.empty()) Fail(ErrorCode::kInternal, "job {} delivered no result", id);
    Revive(id, std::move(work));
  }
}

void Coordinator::ReadResult(const std::string& id, const ResultOptions& options,
                             const Watcher& goes_on, std::size_t part_bytes,
                             const std::function<bool(RecordBatch)>& sink) {
  if (!options.top && !options.by.empty()) Reject("--by does nothing without --top");
  ResultTable table = AwaitWork(id, goes_on).ResultOf(id, options.output);
  if (options.top && table.tops.empty()) table.spec.CheckTop(*options.top);
  if (options.top) table.tops.push_back({*options.top, options.by});

  bool is_whole = !options.top && options.shares == 1;
  StreamRows(table, options, part_bytes, [&](RecordBatch rows) {
    const bool is_taken = sink(std::move(rows));
    is_whole = is_whole && is_taken;
    return is_taken;
  });
  const std::scoped_lock lock(mutex_);
  if (JobRecord* const job = jobs_.Find(id); job != nullptr && is_whole) ++job->reads;
}

ResultTable Coordinator::ResultOf(const std::string& id, const std::string& output) const {
  CheckIsDone(AwaitJob(id));
  const JobWork work = WorkOf(id);
  if (!work.is_complete()) throw Error(ErrorCode::kDataLoss, work.loss);
  return work.ResultOf(id, output);
}

JobStatus Coordinator::StatusOf(const JobRecord& job) const {
  JobStatus status = job.has_ended()
                         ? job.status
                         : StatusOf(job, control_.scheduler().Status(job.id, Clock::now()));
  if (!job.warning.empty()) status.warning = job.warning;
  return status;
}

JobStatus Coordinator::StatusOf(const JobRecord& job, JobStatus status) const {
  status.id = job.status.id;
  status.description = job.status.description;
  status.outputs = job.status.outputs;
  status.warning = job.status.warning;
  if (!takeover_.empty()) status.warning += (status.warning.empty() ? "" : "; ") + takeover_;
  status.resumed_from = job.status.resumed_from;
  status.graphs = job.work->KnownGraphs();
  status.figures = job.work->Figures();
  if (status.state == JobState::kQueued && status.waiting_for.empty())
    status.waiting_for = control_.membership().WaitingFor();
  return status;
}

}  // namespace edgewise::coordinator
