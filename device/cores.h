// How many threads are worth running here, and how much memory there is for them.
#pragma once

#include <filesystem>
#include <optional>

#include "device/device.h"

namespace edgewise::device {

inline constexpr int kMaxThreads = 4096;

// The cores in this process's affinity mask, or fewer if its container has a CPU quota.
int UsableCores();

// The machine's, or less if the control group that is mounted at `cgroup` has a limit.
std::uint64_t UsableMemory(const std::filesystem::path& cgroup = "/sys/fs/cgroup");

// What this process has of it now.
std::uint64_t ResidentBytes();

// For each of `workers` on this machine. One thread is enough to keep a GPU busy.
int DefaultThreads(const DeviceInfo& device, int workers = 1);

// The quota, rounded up to whole cores, of the control group that is mounted at `cgroup`.
std::optional<int> CoreQuota(const std::filesystem::path& cgroup);

}  // namespace edgewise::device
