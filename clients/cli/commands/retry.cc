// edgewise retry
#include <fmt/format.h>

#include <cmath>

#include "clients/cli/flags/cluster_flags.h"
#include "clients/cli/output/console.h"
#include "clients/cli/parsing/command.h"

namespace edgewise::cli {
namespace {

void Retry(const Arguments& arguments, Interrupts& /*interrupts*/) {
  const Client client = Connect(arguments);
  const JobState before = client.GetJob(arguments.Text("ID")).state;
  const JobStatus job = client.RetryJob(arguments.Text("ID"));
  if (before == JobState::kFailed || before == JobState::kCancelled) {
    Console(arguments).Note(
        fmt::format("job {0} goes on from {1}%; `edgewise result {0}` waits for it", job.id,
                    std::floor(100 * job.progress)));
  } else {
    Console::Warn(
        fmt::format("job {} has neither failed nor been cancelled, and stays as it is", job.id));
  }
}

}  // namespace

Command RetryCommand() {
  return {.name = "retry",
          .summary = "Take up a failed or cancelled job from its checkpoint",
          .groups = {{"Options", {{"ID", Takes::kOneWord, "", "The job"}, QuietFlag()}},
                     ClusterFlags()},
          .run = Retry};
}

}  // namespace edgewise::cli
