#include "common/cores.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_split.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>
#include <string>
#include <thread>

namespace edgewise::inline common {

namespace {

using Texts = std::vector<std::string>;

// Of version 1 by their controllers, and the one of version 2 under no name.
std::map<std::string, std::string> GroupsByController(const std::filesystem::path& process) {
  std::map<std::string, std::string> groups;
  std::ifstream file(process / "cgroup");
  for (std::string line; std::getline(file, line);) {
    const Texts fields = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() < 3) continue;
    for (const std::string& controller : Texts(absl::StrSplit(fields[1], ',')))
      groups[controller] = fields[2];
  }
  return groups;
}

std::filesystem::path Unescaped(const std::string& field) {
  std::string path;
  absl::CUnescape(field, &path);
  return path;
}

}  // namespace

// A mount may show only a branch of its hierarchy, as in a container.
Folders CgroupsOf(const std::filesystem::path& process) {
  std::map<std::string, std::string> groups = GroupsByController(process);
  Folders folders;
  std::ifstream mounts(process / "mountinfo");
  for (std::string line; std::getline(mounts, line);) {
    const Texts fields = absl::StrSplit(line, ' ');
    const auto dash = std::ranges::find(fields, "-");
    if (fields.end() - dash < 4 || !dash[1].starts_with("cgroup")) continue;

    const Texts controllers =
        dash[1] == "cgroup2" ? Texts{""} : Texts(absl::StrSplit(dash[3], ','));
    for (const std::string& controller : controllers) {
      if (controller != "memory" && controller != "cpu" && !controller.empty()) continue;
      folders.push_back(Unescaped(fields[4]));
      for (const std::filesystem::path& part :
           std::filesystem::path(groups[controller]).lexically_relative(Unescaped(fields[3]))) {
        if (part == ".." || part == ".") break;
        folders.push_back(folders.back() / part);
      }
    }
  }
  return folders;
}

int UsableCores() {
  cpu_set_t allowed;
  const int cores = sched_getaffinity(0, sizeof(allowed), &allowed) == 0
                        ? CPU_COUNT(&allowed)
                        : static_cast<int>(std::thread::hardware_concurrency());
  return std::clamp(std::min(cores, CoreQuota(CgroupsOf()).value_or(cores)), 1, kMaxThreads);
}

std::uint64_t UsableMemory(const Folders& cgroups) {
  std::uint64_t bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  for (const std::filesystem::path& cgroup : cgroups) {
    for (const char* const file : {"memory.max", "memory.limit_in_bytes"}) {
      if (std::uint64_t limit = 0; std::ifstream(cgroup / file) >> limit)
        bytes = std::min(bytes, limit);
    }
  }
  return bytes;
}

std::uint64_t ResidentBytes() {
  std::uint64_t mapped = 0;
  std::uint64_t resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

std::optional<int> CoreQuota(const Folders& cgroups) {
  std::optional<int> least;
  for (const std::filesystem::path& cgroup : cgroups) {
    // No limit is written "max" in version 2, and -1 in version 1.
    double quota = 0;
    double period = 0;
    if (std::ifstream both(cgroup / "cpu.max"); both) {
      both >> quota >> period;
    } else if (std::ifstream(cgroup / "cpu.cfs_quota_us") >> quota) {
      std::ifstream(cgroup / "cpu.cfs_period_us") >> period;
    }
    if (quota > 0 && period > 0)
      least = static_cast<int>(
          std::min<double>(std::ceil(quota / period), least.value_or(kMaxThreads)));
  }
  return least;
}

}  // namespace edgewise::inline common
