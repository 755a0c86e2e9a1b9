// What the coordinator tells of the cluster as a whole.
#include <algorithm>
#include <ranges>
#include <utility>

#include "common/errors.h"
#include "common/text.h"
#include "coordinator/coordinator.h"
#include "coordinator/scheduler/memory.h"

namespace edgewise::coordinator {
namespace {

constexpr std::uint64_t kMostBytesToTime = std::uint64_t{1} << 32U;

}  // namespace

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
    if (!job.has_ended() || ++ended <= Overview::kMostEndedJobs)
      overview.jobs.push_back(StatusOf(job));
    ++overview.job_counts[job.has_ended() ? job.status.state : overview.jobs.back().state];
  }
  return overview;
}

}  // namespace edgewise::coordinator
