// edgewise algorithms
#include <fmt/ranges.h>

#include "algorithms/registry.h"
#include "clients/cli/flags/algorithm_flags.h"
#include "clients/cli/output/console.h"
#include "clients/cli/output/json.h"

namespace edgewise::cli {
namespace {

void ListAlgorithms(const Arguments& arguments, Interrupts& /*interrupts*/) {
  if (arguments.Has("--json")) return Print(ToJson(algorithms::Algorithms()));
  std::vector<std::string> entries;
  for (const algorithms::Algorithm& algorithm : algorithms::Algorithms()) {
    const AlgorithmInfo info = algorithm.Info();
    std::string& text = entries.emplace_back(fmt::format(
        "{}\n  {}\n  Columns: {}\n", info.name, info.summary, fmt::join(info.columns, ", ")));
    for (const TableInfo& table : info.other_tables)
      text += fmt::format("  With --table {}: {}\n", table.name, fmt::join(table.columns, ", "));
    for (const OptionInfo& option : info.options) {
      const Parameter flag = FlagOf(option);
      text += fmt::format("    {:<20} {}\n", flag.name + ' ' + flag.value_name, flag.help);
    }
  }
  Print(fmt::format("{}", fmt::join(entries, "\n")));
}

}  // namespace

Command AlgorithmsCommand() {
  return {.name = "algorithms",
          .summary = "List the algorithms, with their options and columns",
          .groups = {{"Options", {JsonFlag()}}},
          .run = ListAlgorithms};
}

}  // namespace edgewise::cli
