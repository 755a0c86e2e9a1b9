// edgewise graphs
#include "clients/cli/flags/cluster_flags.h"
#include "clients/cli/output/console.h"
#include "clients/cli/output/json.h"

namespace edgewise::cli {
namespace {

std::string NameOf(WeightKind weights) {
  if (weights == WeightKind::kNone) return "none";
  return weights == WeightKind::kExact ? "exact" : "rounded";
}

void ListGraphs(const Arguments& arguments, Interrupts& /*interrupts*/) {
  const std::vector<GraphInfo> graphs = Connect(arguments).ListGraphs();
  if (arguments.Has("--json")) return Print(ToJson(graphs));
  std::vector<std::vector<std::string>> rows = {
      {"NAME", "VERTICES", "EDGES", "DIRECTED", "WEIGHTS"}};
  for (const GraphInfo& graph : graphs) {
    rows.push_back({graph.name, std::to_string(graph.vertices), std::to_string(graph.edges),
                    graph.directed ? "yes" : "no", NameOf(graph.weights)});
  }
  PrintColumns(rows);
}

}  // namespace

Command GraphsCommand() {
  return {.name = "graphs",
          .summary = "List the graphs that a cluster stores",
          .groups = {{"Options", {JsonFlag()}}, ClusterFlags()},
          .run = ListGraphs};
}

}  // namespace edgewise::cli
