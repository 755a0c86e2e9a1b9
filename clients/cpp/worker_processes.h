// The worker processes of a local cluster, and the private socket that they join it through.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "common/file_descriptor.h"

namespace edgewise::client {

// A socket's path, in a new folder that only this user can enter. Both are removed with it.
class PrivateSocket {
 public:
  PrivateSocket();
  PrivateSocket(const PrivateSocket&) = delete;
  PrivateSocket& operator=(const PrivateSocket&) = delete;
  ~PrivateSocket();

  std::string path() const { return folder_ / "socket"; }

 private:
  std::filesystem::path folder_;
};

// Each has a process group of its own, so that Ctrl-C reaches the owner alone. They hold nothing
// worth a clean exit, and are killed with this object. Their standard input ends when the owner
// does.
class WorkerProcesses {
 public:
  WorkerProcesses();
  WorkerProcesses(const WorkerProcesses&) = delete;
  WorkerProcesses& operator=(const WorkerProcesses&) = delete;
  ~WorkerProcesses();

  // The first word is the program. The variables, as NAME=VALUE, come before those of this process.
  void Start(std::vector<std::string> command, std::vector<std::string> variables);
  bool AnyHasEnded() const;

 private:
  FileDescriptor lifeline_;       // The end of a pipe that they read.
  FileDescriptor lifeline_held_;  // The other end, which is never written to.
  std::vector<pid_t> children_;
};

// For one of those processes: runs `work`, but ends the process without a word as soon as the owner
// has ended, and clears away the socket in case the owner could not.
void RunWhileOwnerLives(const std::string& socket_path, const std::function<void()>& work);

}  // namespace edgewise::client
