// edgewise info
#include "clients/cli/flags/graph_flags.h"
#include "clients/cli/output/console.h"
#include "clients/cli/output/json.h"

namespace edgewise::cli {
namespace {

void Describe(const Arguments& arguments, Interrupts& /*interrupts*/) {
  const ReadResult read = ReadAndTell(arguments, arguments.Words("FILE"), ReadOptionsOf(arguments));
  if (arguments.Has("--json")) return Print(ToJson(read));
  const GraphInfo info = read.graph.info();
  PrintColumns({{"format", read.format},
                {"vertices", std::to_string(info.vertices)},
                {"edges", std::to_string(info.edges)},
                {"self loops", std::to_string(read.self_loops)},
                {"repeated edges", std::to_string(read.repeated_edges)},
                {"directed", info.directed ? "yes" : "no"},
                {"weighted", info.weights != WeightKind::kNone ? "yes" : "no"}});
}

}  // namespace

Command InfoCommand() {
  return {.name = "info",
          .summary = "Read a graph, and describe it",
          .groups = {{"Options", {GraphFiles(), JsonFlag(), QuietFlag()}}, GraphFlags()},
          .run = Describe};
}

}  // namespace edgewise::cli
