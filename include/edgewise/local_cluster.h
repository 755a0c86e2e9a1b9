// A private cluster on this machine, which ends with its owner.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "edgewise/client.h"

namespace edgewise {

struct LocalClusterOptions {
  int workers = 1;  // One runs inside this process; more are processes of their own.
  int threads = 0;  // For each worker; 0 shares out the cores that this process may use.
  // "auto", "cpu", "cuda" or "cuda:N". "auto" is the CPU, since no work has been measured to be
  // faster on a GPU. Workers take GPUs in turn. If all of those are lost, the jobs go on with the
  // CPU, and say so in their warnings.
  std::string device = "auto";
  std::string program = "edgewise";  // What to start worker processes from; found on the PATH.
  std::string log_level = "warn";    // "debug", "info", "warn", "error" or "off".
  std::string config_file;           // TOML, as for `edgewise coordinator --config`.
  std::uint64_t memory_limit = 0;    // In bytes, for each worker; 0 shares out what there is.
  bool shared = false;               // Let this user's other processes connect, at address().
  // Serve the dashboard on this port of 127.0.0.1; 0 picks one. The cluster's status has its URL,
  // with the token that it takes.
  std::optional<std::uint16_t> dashboard_port;

  // A job that does not get to its end leaves a checkpoint, which the same job on the same data
  // goes on from, in any process.
  std::string state_dir;  // Empty for $XDG_STATE_HOME/edgewise.
  bool no_state = false;
  double checkpoint_seconds = 30;
  // For a process that is there to run one job. Its graph and its result then count toward the
  // memory limit of a worker in this process. And unless the job is forgotten, it leaves its result
  // as a checkpoint, so that one which cannot be written is not lost.
  bool is_for_one_job = false;
};

// The same coordinator, ranks, task graph and workers as any other cluster, with no port for
// clients. With one worker it opens no socket at all. The constructor returns once ranks are
// published.
class LocalCluster {
 public:
  explicit LocalCluster(const LocalClusterOptions& options = {});
  LocalCluster(LocalCluster&&) noexcept;
  LocalCluster& operator=(LocalCluster&&) noexcept;
  ~LocalCluster();

  Client client() const;
  // "unix:PATH" if the cluster is shared, and else empty.
  std::string address() const;

  // These do later what the options would have done at the start. Each returns the address.
  std::string Share();
  std::string ServeDashboard(std::uint16_t port = 0);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace edgewise
