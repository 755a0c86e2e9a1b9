#include "clients/cli/process/memory_cap.h"

#include <algorithm>
#include <fstream>
#include <optional>
#include <string>

#include "common/cores.h"

namespace edgewise::cli {
namespace {

// Of a line such as "VmRSS:  2048 kB".
std::optional<std::uint64_t> BytesOf(const char* path, std::string_view key) {
  std::ifstream file(path);
  for (std::string word; file >> word;) {
    if (std::uint64_t kibibytes = 0; word == key && file >> kibibytes) return kibibytes << 10U;
  }
  return std::nullopt;
}

std::uint64_t Resident() { return BytesOf("/proc/self/status", "VmRSS:").value_or(0); }

}  // namespace

// The kernel counts what is mapped, and much of that, such as the stacks of threads, is never used.
MemoryCap::MemoryCap(std::uint64_t bytes) {
  getrlimit(RLIMIT_DATA, &before_);
  const std::optional<std::uint64_t> mapped = BytesOf("/proc/self/status", "VmData:");
  if (!mapped) return;
  rlimit capped = before_;
  capped.rlim_cur = std::min(before_.rlim_cur, *mapped + bytes - std::min(Resident(), bytes));
  setrlimit(RLIMIT_DATA, &capped);
}

std::uint64_t MemoryCap::Available() {
  const std::uint64_t usable = UsableMemory();
  const std::optional<std::uint64_t> free = BytesOf("/proc/meminfo", "MemAvailable:");
  return std::min(usable, free ? *free + Resident() : usable) +
         BytesOf("/proc/meminfo", "SwapFree:").value_or(0);
}

}  // namespace edgewise::cli
