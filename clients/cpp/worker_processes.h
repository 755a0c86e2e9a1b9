// The worker processes of a local cluster, and the private socket that they join it through.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

namespace edgewise {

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
// worth a clean exit, and are killed with this object; if the owner dies, they end with their
// socket.
class WorkerProcesses {
 public:
  WorkerProcesses() = default;
  WorkerProcesses(const WorkerProcesses&) = delete;
  WorkerProcesses& operator=(const WorkerProcesses&) = delete;
  ~WorkerProcesses();

  // The first word is the program.
  void Start(std::vector<std::string> command);
  bool AnyHasEnded() const;

 private:
  std::vector<pid_t> children_;
};

}  // namespace edgewise
