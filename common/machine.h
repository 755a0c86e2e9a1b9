// This machine: its name, the process's environment, and what it may be missing.
#pragma once

#include <sys/utsname.h>

#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string>

namespace edgewise::inline common {

inline std::string MachineName() {
  utsname machine{};
  uname(&machine);
  return machine.nodename;
}

// None if it is not set. Variables change only while a command starts, so any thread may read.
inline std::optional<std::string> Environment(const char* name) {
  const char* const value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
  return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

// Where this user's state goes by default: `edgewise` in $XDG_STATE_HOME, or in ~/.local/state.
std::filesystem::path UserStateFolder();

// Makes it, if it is not there, so that only this user can enter.
void MakePrivateFolder(const std::filesystem::path& folder);

// Such as " (under ulimit -v 204800)", for the limits on memory and threads that are set.
std::string DescribeUlimits();

struct MissingDependency {
  std::string what;    // "no NVIDIA driver is installed"
  std::string remedy;  // "install one that supports CUDA 13"
};

}  // namespace edgewise::inline common
