// What mpirun or srun tells a process of its place among those on its host.
#pragma once

#include <cstdint>
#include <optional>

namespace edgewise::cli {

struct LaunchedAs {
  std::uint32_t local_rank = 0;
  std::uint32_t local_count = 1;
  std::optional<std::uint32_t> cores;  // If it was allotted some.
};

// As the defaults, if no launcher has started this process.
LaunchedAs AskLauncher();

}  // namespace edgewise::cli
