#include "coordinator/dashboard/metrics.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <string_view>

#include "common/version.h"
#include "protocol/status_json.h"

namespace edgewise::coordinator {
namespace {

class Exposition {
 public:
  // Starts a metric. By convention, the name tells a counter.
  Exposition& Begin(std::string_view name, std::string_view help) {
    name_ = fmt::format("edgewise_{}", name);
    text_ += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name_, help,
                         name.ends_with("_total") ? "counter" : "gauge");
    return *this;
  }

  void Add(auto value) { text_ += fmt::format("{} {}\n", name_, value); }

  void Add(std::string_view label, std::string_view text, auto value) {
    const std::string escaped =
        absl::StrReplaceAll(std::string(text), {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}});
    text_ += fmt::format("{}{{{}=\"{}\"}} {}\n", name_, label, escaped, value);
  }

  const std::string& text() const { return text_; }

 private:
  std::string name_;
  std::string text_;
};

void AddJobs(const Overview& overview, Exposition& out) {
  using enum JobState;
  out.Begin("jobs", "Jobs that the coordinator has, by state.");
  std::map<JobState, std::uint64_t> counts = overview.job_counts;
  for (const JobState state : {kQueued, kRunning, kDone, kFailed, kCancelled})
    out.Add("state", protocol::NameOf(state), counts[state]);
  out.Begin("job_progress_ratio", "How far each job has come that has not ended.");
  for (const JobStatus& job : overview.jobs) {
    if (!HasEnded(job.state)) out.Add("id", job.id, job.progress);
  }
}

void AddWorkers(const Overview& overview, Exposition& out) {
  using Lane = Activity::Lane;
  const auto for_each = [&](std::string_view name, std::string_view help, const auto& value) {
    out.Begin(name, help);
    for (const auto& [worker, lane] : overview.lanes) {
      if (!lane.departure) out.Add("worker", worker, value(lane));
    }
  };
  for_each("worker_threads", "Threads that compute.",
           [](const Lane& lane) { return lane.hello.threads; });
  for_each("worker_memory_limit_bytes", "What jobs may take of the worker's device.",
           [](const Lane& lane) { return lane.hello.memory_limit; });
  for_each("worker_resident_bytes", "Host memory of the worker's process.",
           [](const Lane& lane) { return lane.resident_bytes; });
  for_each("worker_tasks_total", "Tasks of all kinds that the worker has reported on.",
           [](const Lane& lane) { return lane.tasks; });
  for_each("worker_busy_seconds_total", "Time on those tasks, summed over threads.",
           [](const Lane& lane) { return ToSeconds(lane.busy); });
}

}  // namespace

std::string Metrics(const Overview& overview) {
  Exposition out;
  const ClusterStatus& cluster = overview.cluster;
  out.Begin("build_info", "The coordinator's version.").Add("version", Version(), 1);
  out.Begin("ready", "1 while ranks are published.")
      .Add(cluster.state == ClusterState::kReady ? 1 : 0);
  out.Begin("epoch", "Grows with each change of members.").Add(cluster.epoch);
  out.Begin("workers", "Workers that have joined.").Add(cluster.workers.size());
  out.Begin("workers_lost_total", "Workers that went without notice.").Add(overview.workers_lost);
  out.Begin("graphs", "Stored graphs, temporary ones too.").Add(overview.graphs.size());
  out.Begin("reserved_bytes", "What the running jobs need at the least, on each worker.")
      .Add(overview.reserved_bytes);
  AddJobs(overview, out);
  AddWorkers(overview, out);
  return out.text();
}

}  // namespace edgewise::coordinator
