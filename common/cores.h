// How many threads are worth running here, and how much memory there is for them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

namespace edgewise::inline common {

inline constexpr int kMaxThreads = 4096;

using Folders = std::vector<std::filesystem::path>;

// The control groups that hold a process, and all above them: the limits of each apply to it.
Folders CgroupsOf(const std::filesystem::path& process = "/proc/self");

// The cores in this process's affinity mask, or fewer if a control group has a CPU quota.
int UsableCores();

// The machine's, or less if a control group has a limit.
std::uint64_t UsableMemory(const Folders& cgroups = CgroupsOf());

// What this process has of it now.
std::uint64_t ResidentBytes();

// The least quota, rounded up to whole cores.
std::optional<int> CoreQuota(const Folders& cgroups);

}  // namespace edgewise::inline common
