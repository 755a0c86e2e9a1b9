#include "clients/cli/process/launcher.h"

#include <algorithm>
#include <charconv>
#include <initializer_list>

#include <absl/strings/str_split.h>

#include "common/machine.h"

namespace edgewise::cli {
namespace {

// The one that the text starts with.
std::optional<std::uint32_t> NumberIn(const std::string& text) {
  std::uint32_t number = 0;
  const bool has_one =
      std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc();
  return has_one ? std::optional(number) : std::nullopt;
}

std::optional<std::uint32_t> FirstOf(std::initializer_list<const char*> variables) {
  for (const char* const variable : variables) {
    if (const auto number = NumberIn(Environment(variable).value_or(""))) return number;
  }
  return std::nullopt;
}

// Slurm writes "4(x2),3" for two nodes with four tasks, and then one with three.
std::uint32_t SlurmTasksOnThisNode() {
  std::uint32_t node = FirstOf({"SLURM_NODEID"}).value_or(0);
  const std::string counts = Environment("SLURM_STEP_TASKS_PER_NODE").value_or("");
  for (const absl::string_view entry : absl::StrSplit(counts, ',')) {
    const std::pair<std::string, std::string> parts = absl::StrSplit(entry, "(x");
    const std::uint32_t nodes = NumberIn(parts.second).value_or(1);
    if (node < nodes) return NumberIn(parts.first).value_or(1);
    node -= nodes;
  }
  return 1;
}

}  // namespace

// MPI comes first, since inside a Slurm job its processes have Slurm's variables too.
LaunchedAs AskLauncher() {
  if (const auto rank = FirstOf({"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID"}))
    return {*rank,
            std::max(*rank + 1,
                     FirstOf({"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS"}).value_or(1))};
  if (const auto rank = FirstOf({"SLURM_LOCALID"})) {
    return {*rank, std::max(*rank + 1, SlurmTasksOnThisNode()), FirstOf({"SLURM_CPUS_PER_TASK"})};
  }
  return {};
}

}  // namespace edgewise::cli
