// edgewise cancel
#include <fmt/format.h>

#include "clients/cli/flags/cluster_flags.h"
#include "clients/cli/output/console.h"
#include "clients/cli/output/json.h"

namespace edgewise::cli {
namespace {

void Cancel(const Arguments& arguments, Interrupts& /*interrupts*/) {
  const JobStatus job = Connect(arguments).CancelJob(arguments.Text("ID"));
  if (job.state == JobState::kCancelled) {
    Console(arguments).Note(fmt::format("job {} is cancelled", job.id));
  } else {
    Console::Warn(
        fmt::format("job {} had already ended, and stays {}", job.id, protocol::NameOf(job.state)));
  }
}

}  // namespace

Command CancelCommand() {
  return {.name = "cancel",
          .summary = "Stop a job, and keep its checkpoint",
          .groups = {{"Options", {{"ID", Takes::kOneWord, "", "The job"}, QuietFlag()}},
                     ClusterFlags()},
          .run = Cancel};
}

}  // namespace edgewise::cli
