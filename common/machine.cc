#include "common/machine.h"

#include <fmt/ranges.h>
#include <pwd.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <vector>

#include "common/errors.h"

namespace edgewise::inline common {

std::filesystem::path UserStateFolder() {
  const std::filesystem::path state = Environment("XDG_STATE_HOME").value_or("");
  if (state.is_absolute()) return state / "edgewise";

  std::filesystem::path home = Environment("HOME").value_or("");
  if (home.empty()) {
    std::array<char, 4096> buffer{};
    passwd entry{};
    passwd* found = nullptr;
    getpwuid_r(getuid(), &entry, buffer.data(), buffer.size(), &found);
    home = found != nullptr ? found->pw_dir : "/";
  }
  return home / ".local/state/edgewise";
}

void MakePrivateFolder(const std::filesystem::path& folder) {
  if (mkdir(folder.c_str(), 0700) == 0 || errno == EEXIST) return;
  if (errno == ENOENT && folder.has_relative_path() && folder.has_parent_path()) {
    MakePrivateFolder(folder.parent_path());
    if (mkdir(folder.c_str(), 0700) == 0 || errno == EEXIST) return;
  }
  const int error_number = errno;
  FailWithErrno(error_number, "cannot make the folder " + folder.string());
}

std::string DescribeUlimits() {
  // The limit on processes is always set, and systems leave it at this or above.
  constexpr rlim_t kManyProcesses = 1024;
  std::vector<std::string> flags;
  const auto note = [&](char flag, auto resource, rlim_t unit, rlim_t ample) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur < ample) {
      flags.push_back(fmt::format("-{} {}", flag, limit.rlim_cur / unit));
    }
  };
  note('v', RLIMIT_AS, 1024, RLIM_INFINITY);
  note('d', RLIMIT_DATA, 1024, RLIM_INFINITY);
  note('u', RLIMIT_NPROC, 1, kManyProcesses);
  return flags.empty() ? "" : fmt::format(" (under ulimit {})", fmt::join(flags, " "));
}

}  // namespace edgewise::inline common
