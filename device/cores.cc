#include "device/cores.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <thread>

namespace edgewise::device {

int UsableCores() {
  cpu_set_t allowed;
  const int cores = sched_getaffinity(0, sizeof(allowed), &allowed) == 0
                        ? CPU_COUNT(&allowed)
                        : static_cast<int>(std::thread::hardware_concurrency());
  return std::clamp(std::min(cores, CoreQuota("/sys/fs/cgroup").value_or(cores)), 1, kMaxThreads);
}

std::uint64_t UsableMemory(const std::filesystem::path& cgroup) {
  std::uint64_t bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  for (const char* const file : {"memory.max", "memory/memory.limit_in_bytes"}) {
    if (std::uint64_t limit = 0; std::ifstream(cgroup / file) >> limit)
      bytes = std::min(bytes, limit);
  }
  return bytes;
}

std::uint64_t ResidentBytes() {
  std::uint64_t mapped = 0;
  std::uint64_t resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

int DefaultThreads(const DeviceInfo& device, int workers) {
  return device.cuda_index ? 1 : std::max(1, UsableCores() / workers);
}

std::optional<int> CoreQuota(const std::filesystem::path& cgroup) {
  // No limit is written "max" in version 2, and -1 in version 1.
  double quota = 0;
  double period = 0;
  if (std::ifstream both(cgroup / "cpu.max"); both) {
    both >> quota >> period;
  } else {
    std::ifstream(cgroup / "cpu/cpu.cfs_quota_us") >> quota;
    std::ifstream(cgroup / "cpu/cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<int>(std::min<double>(std::ceil(quota / period), kMaxThreads));
}

}  // namespace edgewise::device
