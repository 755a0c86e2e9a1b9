#include "clients/cpp/worker_processes.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "common/errors.h"
#include "common/text.h"

namespace edgewise::client {
namespace {

// A dying owner's socket may close a moment before its pipe.
constexpr int kPipeLagMs = 500;

}  // namespace

PrivateSocket::PrivateSocket() {
  // A socket's path is short, and becomes part of a URI.
  std::error_code missing;
  std::string pattern = std::filesystem::temp_directory_path(missing) / "edgewise-XXXXXX";
  const bool fits = pattern.size() + sizeof("/socket") <= sizeof(sockaddr_un::sun_path);
  if (missing || !fits || pattern.find_first_of("%?# ") != std::string::npos)
    pattern = "/tmp/edgewise-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) FailWithErrno(errno, "cannot make a temporary folder");
  folder_ = pattern;
}

PrivateSocket::~PrivateSocket() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

WorkerProcesses::WorkerProcesses() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) FailWithErrno(errno, "cannot make a pipe");
  lifeline_ = FileDescriptor(ends[0]);
  lifeline_held_ = FileDescriptor(ends[1]);
}

WorkerProcesses::~WorkerProcesses() {
  for (const pid_t child : children_) kill(child, SIGKILL);
  for (const pid_t child : children_) waitpid(child, nullptr, 0);
}

void WorkerProcesses::Start(std::vector<std::string> command, std::vector<std::string> variables) {
  for (char** entry = environ; *entry != nullptr; ++entry) variables.emplace_back(*entry);
  const std::vector<char*> arguments = NullTerminated(command);
  const std::vector<char*> environment = NullTerminated(variables);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  // Standard output is for results, and UCX would log to it.
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, lifeline_.get(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);

  pid_t child = 0;
  const int error =
      posix_spawnp(&child, arguments[0], &files, &attributes, arguments.data(), environment.data());
  posix_spawn_file_actions_destroy(&files);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) FailWithErrno(error, "cannot start a worker from " + command.front());
  children_.push_back(child);
}

// Leaves a child that has ended unreaped, so that its id cannot pass to another process.
bool WorkerProcesses::AnyHasEnded() const {
  return std::ranges::any_of(children_, [](pid_t child) {
    siginfo_t info{};
    return waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
  });
}

void RunWhileOwnerLives(const std::string& socket_path, const std::function<void()>& work) {
  const auto follow_owner = [socket_path](int patience_ms) {
    pollfd lifeline{.fd = STDIN_FILENO};
    if (poll(&lifeline, 1, patience_ms) <= 0) return;
    unlink(socket_path.c_str());
    rmdir(std::filesystem::path(socket_path).parent_path().c_str());
    _exit(0);
  };
  std::thread(follow_owner, -1).detach();
  try {
    work();
  } catch (const Error&) {
    follow_owner(kPipeLagMs);
    throw;
  }
}

}  // namespace edgewise::client
