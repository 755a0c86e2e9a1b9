// edgewise drop
#include "clients/cli/flags/cluster_flags.h"
#include "clients/cli/output/console.h"
#include "common/text.h"

namespace edgewise::cli {
namespace {

void Drop(const Arguments& arguments, Interrupts& /*interrupts*/) {
  Connect(arguments).DropGraph(arguments.Text("NAME"));
  Console(arguments).Note("dropped " + Quoted(arguments.Text("NAME")));
}

}  // namespace

Command DropCommand() {
  return {.name = "drop",
          .summary = "Remove a graph from a cluster; its jobs and results stay",
          .groups = {{"Options", {{"NAME", Takes::kOneWord, "", "The graph"}, QuietFlag()}},
                     ClusterFlags()},
          .run = Drop};
}

}  // namespace edgewise::cli
