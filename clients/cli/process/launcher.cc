#include "clients/cli/process/launcher.h"

#include <algorithm>
#include <charconv>
#include <initializer_list>

#include "common/machine.h"

namespace edgewise::cli {
namespace {

// The number that the first of these variables starts with. Slurm writes counts like "4(x2),3".
std::optional<std::uint32_t> FirstOf(std::initializer_list<const char*> variables) {
  for (const char* const variable : variables) {
    const std::string text = Environment(variable).value_or("");
    std::uint32_t number = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc())
      return number;
  }
  return std::nullopt;
}

}  // namespace

// MPI comes first, since inside a Slurm job its processes have Slurm's variables too.
LaunchedAs AskLauncher() {
  if (const auto rank = FirstOf({"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID"}))
    return {*rank,
            std::max(*rank + 1,
                     FirstOf({"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS"}).value_or(1))};
  if (const auto rank = FirstOf({"SLURM_LOCALID"})) {
    return {*rank, std::max(*rank + 1, FirstOf({"SLURM_STEP_TASKS_PER_NODE"}).value_or(1)),
            FirstOf({"SLURM_CPUS_PER_TASK"})};
  }
  return {};
}

}  // namespace edgewise::cli
