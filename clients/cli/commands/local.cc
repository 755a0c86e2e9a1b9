// edgewise local: a private cluster that outlasts one job.
#include <latch>

#include "clients/cli/flags/local_flags.h"
#include "clients/cli/output/console.h"
#include "clients/cli/process/serving.h"

namespace edgewise::cli {
namespace {

void ServeLocally(const Arguments& arguments, Interrupts& interrupts) {
  FollowLifeline(arguments);
  LocalClusterOptions options = ReadLocalFlags(arguments);
  options.shared = true;
  options.dashboard_port = DashboardPort(arguments, 0);

  std::latch interrupted(1);
  const Interrupts::Scope stopping(interrupts, [&] { interrupted.count_down(); });
  const LocalCluster cluster(options);
  if (options.dashboard_port)
    Console(arguments).Note("dashboard: " + cluster.client().GetClusterStatus().dashboard_url);
  Print(cluster.address() + '\n');
  interrupted.wait();
}

}  // namespace

Command LocalCommand() {
  return {.name = "local",
          .summary = "Run a private cluster on this machine, and print its address",
          .groups = {{"Options", {LifelineFlag(), QuietFlag()}},
                     {"Workers", LocalFlags().parameters},
                     DashboardFlags("any free port of 127.0.0.1")},
          .run = ServeLocally};
}

}  // namespace edgewise::cli
