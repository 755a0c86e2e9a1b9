// edgewise result. It only looks on, so an interrupt leaves the job running.
#include "clients/cli/flags/cluster_flags.h"
#include "clients/cli/output/result_output.h"

namespace edgewise::cli {
namespace {

void PrintResult(const Arguments& arguments, Interrupts& /*interrupts*/) {
  const Client client = Connect(arguments);
  ResultOutput output(arguments, client.GetJob(arguments.Text("ID")).outputs);
  output.Await(client, arguments.Text("ID"));
  output.Write(client, arguments.Text("ID"));
}

}  // namespace

Command ResultCommand() {
  return {.name = "result",
          .summary = "Wait for a job, and print its result; Ctrl-C leaves the job running",
          .groups = {{"Options", {{"ID", Takes::kOneWord, "", "The job"}}},
                     ResultOutput::Flags(),
                     ClusterFlags()},
          .run = PrintResult};
}

}  // namespace edgewise::cli
