// edgewise jobs
#include <fmt/ranges.h>

#include <cmath>

#include "clients/cli/flags/cluster_flags.h"
#include "clients/cli/output/console.h"
#include "clients/cli/output/json.h"
#include "clients/cli/output/progress.h"

namespace edgewise::cli {
namespace {

void PrintList(std::span<const JobStatus> jobs) {
  std::vector<std::vector<std::string>> rows = {{"ID", "STATE", "PROGRESS", "JOB"}};
  for (const JobStatus& job : jobs) {
    rows.push_back({job.id, std::string(protocol::NameOf(job.state)),
                    fmt::format("{}%", std::floor(100 * job.progress)), job.description});
  }
  PrintColumns(rows);
}

void PrintDetails(const JobStatus& job) {
  PrintList({&job, 1});
  if (job.error) Print(fmt::format("\n{}\n", job.error->what()));
  if (!job.warning.empty()) Print(fmt::format("\nwarning: {}\n", job.warning));
  if (!job.waiting_for.empty()) Print(fmt::format("\nwaiting for {}\n", job.waiting_for));
  if (job.workers.empty()) return;

  std::vector<std::vector<std::string>> workers = {
      {"RANK", "WORKER", fmt::format("TASKS OF {}", job.tasks)}};
  for (const WorkerShare& worker : job.workers)
    workers.push_back({std::to_string(worker.rank), worker.name, std::to_string(worker.tasks)});
  std::vector<std::vector<std::string>> phases = {{"PHASE", "TIME"}};
  for (const PhaseTime& phase : job.phases)
    phases.push_back({phase.phase, FormatSeconds(phase.seconds)});
  for (const auto& rows : {workers, phases}) {
    Print("\n");
    PrintColumns(rows);
  }
  if (const std::vector<std::string> lines = WhereStagesRan(job); !lines.empty())
    Print(fmt::format("\n{}\n", fmt::join(lines, "\n")));
}

void ShowJobs(const Arguments& arguments, Interrupts& /*interrupts*/) {
  const Client client = Connect(arguments);
  if (arguments.Has("ID")) {
    const JobStatus job = client.GetJob(arguments.Text("ID"));
    arguments.Has("--json") ? Print(ToJson(job)) : PrintDetails(job);
  } else {
    const std::vector<JobStatus> jobs = client.ListJobs();
    arguments.Has("--json") ? Print(ToJson(jobs)) : PrintList(jobs);
  }
}

}  // namespace

Command JobsCommand() {
  return {.name = "jobs",
          .summary = "List the jobs of a cluster, or show one",
          .groups = {{"Options", {{"ID", Takes::kOptionalWord, "", "The job to show"}, JsonFlag()}},
                     ClusterFlags()},
          .run = ShowJobs};
}

}  // namespace edgewise::cli
