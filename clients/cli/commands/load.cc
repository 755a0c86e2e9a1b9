// edgewise load
#include "clients/cli/flags/cluster_flags.h"
#include "clients/cli/flags/graph_flags.h"
#include "clients/cli/output/console.h"
#include "common/errors.h"
#include "common/text.h"

namespace edgewise::cli {
namespace {

void Load(const Arguments& arguments, Interrupts& /*interrupts*/) {
  const std::optional<bool> is_named = arguments.Either("--name", "--temporary");
  if (!is_named) Reject("give the graph a name with --name NAME");
  const Client client = Connect(arguments);
  ReadOptions options = ReadOptionsOf(arguments);
  options.keep_columns_if_named = !arguments.Has("--keep-columns");
  const GraphInfo info =
      client.UploadGraph(ReadAndTell(arguments, arguments.Words("FILE"), options).graph,
                         {.name = arguments.Text("--name"), .replace = arguments.Has("--replace")});
  Console(arguments).Note(fmt::format("stored as {}", Quoted(info.name)));
  if (!*is_named) Print(info.name + '\n');
}

}  // namespace

Command LoadCommand() {
  using enum Takes;
  return {
      .name = "load",
      .summary = "Store a graph on a cluster",
      .groups = {{"Options",
                  {GraphFiles(),
                   {"--name", kValue, "NAME", "What to call the graph"},
                   {"--replace", kNothing, "", "Overwrite a graph of that name"},
                   {"--temporary", kNothing, "",
                    "Have the cluster name it, print that, and drop it when unused"},
                   {"--keep-columns", kValue, "C,...",
                    "These, all or none (default: all, if more than ends and weights are named)"},
                   QuietFlag()}},
                 GraphFlags(),
                 ClusterFlags()},
      .run = Load};
}

}  // namespace edgewise::cli
