// What the coordinator does for clients. Whatever it acknowledges is in the archive first.
#include <algorithm>
#include <ranges>
#include <utility>

#include "common/errors.h"
#include "common/text.h"
#include "coordinator/coordinator.h"
#include "coordinator/planner/explain.h"
#include "coordinator/scheduler/memory.h"

namespace edgewise::coordinator {
namespace {

constexpr std::uint64_t kMostBytesToTime = std::uint64_t{1} << 32U;

JobRecord NewJob(JobId id, const std::string& request_id, const BoundJob& bound) {
  return {.id = id,
          .request_id = request_id,
          .description = bound.Describe(),
          .bound = bound,
          .courses = std::vector<StepCourse>(bound.steps.size()),
          .results = StepResults(bound.steps.size()),
          .last_stored = Clock::now()};
}

}  // namespace

void Coordinator::CheckRoomFor(const UploadOptions& options) const {
  const std::scoped_lock lock(mutex_);
  graphs_.CheckRoomFor(options);
}

GraphInfo Coordinator::PutGraph(const Graph& graph, const UploadOptions& options,
                                std::optional<Lineage> lineage) {
  std::unique_lock lock(mutex_);
  graphs_.CheckRoomFor(options);
  const auto record = std::make_shared<GraphRecord>(GraphRecord::Of(
      last_graph_ = Next(last_graph_), options.name, graph::GraphAccess::Share(graph)));
  record->lineage = std::move(lineage);
  lock.unlock();
  archive_->WriteGraph(*record);

  lock.lock();
  try {
    CheckRunning();
    graphs_.CheckRoomFor(options);
    archive_->AddGraph(*record);
  } catch (const Error&) {
    TryToStore("that a graph was refused", [&] { archive_->DropGraph(record->id); });
    throw;
  }
  if (const auto replaced = graphs_.Put(record, Clock::now())) Forget(*replaced);
  const GraphInfo& info = record->info;
  log_->info("stored graph {}: {}, {}", Quoted(info.name),
             Counted(info.vertices, "vertex", "vertices"), Counted(info.edges, "edge"));
  return info;
}

GraphInfo Coordinator::KeepGraph(const std::string& job, const std::string& step,
                                 const UploadOptions& options) {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<const Subgraph> subgraph = jobs_.Get(job).SubgraphOf(step);
  const StepResults results = jobs_.Get(job).results;
  lock.unlock();
  const GraphRecord& stored = *subgraph->stored();
  const std::shared_ptr<const graph::Selection> kept = subgraph->Select(results);
  return PutGraph(
      graph::GraphAccess::Wrap(graph::Extract(*stored.graph, *kept)), options,
      Lineage{stored.root(), stored.lineage ? stored.lineage->of_root.Then(*kept) : *kept});
}

std::shared_ptr<const GraphRecord> Coordinator::GetGraph(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<const GraphRecord> record = graphs_.Get(name);
  if (!record->damage.empty()) throw Error(ErrorCode::kDataLoss, record->damage);
  return record;
}

GraphInfo Coordinator::RenewGraph(const std::string& name) {
  std::unique_lock lock(mutex_);
  graphs_.Renew(name, Clock::now());
  lock.unlock();
  return GetGraph(name)->info;
}

std::vector<GraphInfo> Coordinator::ListGraphs() const {
  const std::scoped_lock lock(mutex_);
  return graphs_.List();
}

void Coordinator::DropGraph(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  const std::shared_ptr<const GraphRecord> record = graphs_.Get(name);
  archive_->DropGraph(record->id);
  Forget(*record);
  log_->info("dropped graph {}", Quoted(name));
}

BoundJob Coordinator::Bind(const Job& job) const {
  return BindJob(job, [this](const std::string& name) { return GetGraph(name); });
}

JobStatus Coordinator::Submit(const Job& job) {
  if (!job.request_id.empty()) CheckName("request", job.request_id);
  while (true) {
    if (const std::optional<JobStatus> earlier = FindRepeated(job)) return *earlier;
    const BoundJob bound = Bind(job);
    const std::scoped_lock lock(mutex_);
    CheckRunning();
    if (jobs_.FindRequest(job.request_id) != nullptr) continue;
    // Otherwise a graph was dropped or replaced while the job was being bound.
    if (std::ranges::all_of(bound.Graphs(),
                            [&](const auto& graph) { return graphs_.Holds(*graph); }))
      return StatusOf(Accept(job.request_id, bound));
  }
}

std::optional<JobStatus> Coordinator::FindRepeated(const Job& job) const {
  std::unique_lock lock(mutex_);
  const JobRecord* const record = jobs_.FindRequest(job.request_id);
  if (record == nullptr) return std::nullopt;
  const BoundJob earlier = record->bound;
  const std::vector<std::shared_ptr<const GraphRecord>> graphs = earlier.Graphs();
  JobStatus status = StatusOf(*record);
  lock.unlock();

  // Its graphs may well have been dropped since.
  const auto find_graph = [&](const std::string& name) {
    const auto own =
        std::ranges::find(graphs, name, [](const auto& graph) { return graph->info.name; });
    return own != graphs.end() ? *own : GetGraph(name);
  };
  // An id that is used twice by mistake must not pass off one job's result as another's.
  if (graphs.empty() || AskTheSame(earlier, BindJob(job, find_graph))) return status;
  Fail(ErrorCode::kAlreadyExists,
       "the request id {} is that of job {}, which asks for something else", Quoted(job.request_id),
       status.id);
}

const JobRecord& Coordinator::Accept(const std::string& request_id, const BoundJob& bound) {
  JobRecord fresh = NewJob(Next(last_job_), request_id, bound);
  const Scheduler::Submitted submitted = fresh.ToSchedule();
  if (const RankTable* const ranks = control_.membership().ranks()) {
    for (const StepSpec& step : submitted.steps) {
      if (auto reason = WhyNoRoom(step.stage.estimate.memory.On(ranks->size()), Tightest(*ranks)))
        throw Error(ErrorCode::kResourceExhausted, *reason);
    }
  }
  last_job_ = fresh.id;
  archive_->AddJob(fresh);
  const JobRecord& job = jobs_.Add(std::move(fresh));
  log_->info("job={} submitted: {}", ToString(job.id), job.description);
  Raise(submitted);
  GiveUpIfDeserted();
  return job;
}

std::vector<std::string> Coordinator::ExplainJob(const Job& job, ExplainFormat format) const {
  const BoundJob bound = Bind(job);
  std::vector<FinalStep> then;
  for (const auto& [name, rows] : bound.outputs) {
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
  return Explain(NewJob({}, "", bound).ToSchedule().steps, then, ranks, format);
}

std::vector<JobStatus> Coordinator::ListJobs() const {
  const std::scoped_lock lock(mutex_);
  std::vector<JobStatus> list;
  for (const auto& [id, job] : jobs_.all()) list.push_back(StatusOf(job));
  return list;
}

JobStatus Coordinator::AwaitJob(const std::string& id, Duration patience) const {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, patience, [&] { return jobs_.Get(id).final_status.has_value(); });
  return StatusOf(jobs_.Get(id));
}

JobStatus Coordinator::WatchJob(const std::string& id,
                                const std::function<bool(const JobStatus&)>& goes_on) const {
  JobStatus status = AwaitJob(id);
  while (goes_on(status) && !HasEnded(status.state)) status = AwaitJob(id, kWatchInterval);
  return status;
}

JobStatus Coordinator::Cancel(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  const JobRecord& job = jobs_.Get(id);
  if (!job.final_status) CheckRunning();
  Raise(Scheduler::Cancelled{job.id});
  return StatusOf(job);
}

void Coordinator::ForgetJob(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  const JobRecord& job = jobs_.Get(id);
  if (!job.final_status) Reject("job {} has not ended; cancel it first", id);
  archive_->RemoveJob(job.id);
  jobs_.Remove(job.id);
}

ResultTable Coordinator::ResultOf(const std::string& id, const ResultOptions& options) const {
  if (!options.top && !options.by.empty()) Reject("--by does nothing without --top");
  const std::scoped_lock lock(mutex_);
  ResultTable table = jobs_.Get(id).ResultOf(options.output);
  if (options.top) table.tops.push_back({*options.top, options.by});
  return table;
}

ClusterStatus Coordinator::AwaitCluster(Duration patience) const {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, patience, [this] { return control_.membership().ranks() != nullptr; });
  ClusterStatus status = control_.membership().Status();
  status.dashboard_url = dashboard_url_;
  return status;
}

Duration Coordinator::TimeTransfer(const TransferSpec& transfer) {
  std::unique_lock lock(mutex_);
  CheckRunning();
  const RankTable* const ranks = control_.membership().ranks();
  if (ranks == nullptr)
    Fail(ErrorCode::kUnavailable, "the cluster is waiting for {}",
         control_.membership().WaitingFor());
  const std::uint64_t most = std::min(kMostBytesToTime, Tightest(*ranks).memory_limit / 2);
  if (transfer.bytes > most) Reject("these workers can time at most {}", ByteSize(most));
  const Rank peer{static_cast<std::uint32_t>(transfer.peer)};
  if (transfer.kind == TransferKind::kSend && (Raw(peer) >= ranks->size() || peer == ranks->root))
    Reject("the root has no peer of rank {}", transfer.peer);

  const TaskId probe = last_probe_ = Next(last_probe_);
  Raise(Scheduler::Probed{probe,
                          {.function = protocol::Function::kMeasure,
                           .index = static_cast<std::uint32_t>(transfer.kind),
                           .bytes = transfer.bytes,
                           .peer = peer}});
  changed_.wait(lock, [&] { return probe_outcomes_.contains(probe); });
  const protocol::Report::Outcome outcome = probe_outcomes_.extract(probe).mapped();
  if (const auto* const failed = std::get_if<protocol::TaskFailed>(&outcome))
    throw Error(failed->code, "the transfer failed: " + failed->message);
  return std::chrono::nanoseconds(std::get<protocol::TaskDone>(outcome).amount);
}

void Coordinator::SetDashboardUrl(std::string url) {
  const std::scoped_lock lock(mutex_);
  dashboard_url_ = std::move(url);
}

Overview Coordinator::Survey(std::uint64_t known_spans) const {
  const std::scoped_lock lock(mutex_);
  Overview overview{.now = Clock::now(),
                    .cluster = control_.membership().Status(),
                    .reserved_bytes = control_.scheduler().memory_in_use().least(),
                    .graphs = graphs_.List(/*with_temporary=*/true),
                    .lanes = activity_.lanes(),
                    .workers_lost = activity_.workers_lost(),
                    .spans = activity_.SpansAfter(known_spans),
                    .spans_ever = activity_.spans_ever()};
  std::size_t ended = 0;
  for (const auto& [id, job] : std::views::reverse(jobs_.all())) {
    if (!job.final_status || ++ended <= Overview::kMostEndedJobs)
      overview.jobs.push_back(StatusOf(job));
    ++overview.job_counts[job.final_status ? job.final_status->state : overview.jobs.back().state];
  }
  return overview;
}

JobStatus Coordinator::StatusOf(const JobRecord& job) const {
  JobStatus status =
      job.final_status ? *job.final_status : control_.scheduler().Status(job.id, Clock::now());
  status.id = ToString(job.id);
  status.description = job.description;
  status.outputs.clear();
  for (const JobOutput& output : job.bound.outputs) status.outputs.push_back(output.name);
  status.graphs.clear();
  for (const auto& subgraph : job.bound.subgraphs) {
    if (const std::optional<GraphInfo> info = subgraph->Info()) status.graphs.push_back(*info);
  }
  status.warning = job.warning.empty() ? job.loss : job.warning;
  if (status.state == JobState::kQueued && status.waiting_for.empty())
    status.waiting_for = control_.membership().WaitingFor();
  return status;
}

}  // namespace edgewise::coordinator
