// edgewise forget
#include "clients/cli/flags/cluster_flags.h"
#include "clients/cli/output/console.h"
#include "clients/cli/parsing/command.h"

namespace edgewise::cli {
namespace {

void Forget(const Arguments& arguments, Interrupts& /*interrupts*/) {
  Connect(arguments).ForgetJob(arguments.Text("ID"));
  Console(arguments).Note("forgot job " + arguments.Text("ID"));
}

}  // namespace

Command ForgetCommand() {
  return {.name = "forget",
          .summary = "Remove a job that has ended, with its result or checkpoint",
          .groups = {{"Options", {{"ID", Takes::kOneWord, "", "The job"}, QuietFlag()}},
                     ClusterFlags()},
          .run = Forget};
}

}  // namespace edgewise::cli
