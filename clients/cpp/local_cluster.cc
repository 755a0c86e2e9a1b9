#include "edgewise/local_cluster.h"

#include <algorithm>
#include <future>
#include <optional>
#include <stop_token>

#include "clients/cpp/connection.h"
#include "clients/cpp/worker_processes.h"
#include "common/errors.h"
#include "comms/local/local_fabric.h"
#include "coordinator/rpc/server.h"
#include "device/cores.h"
#include "device/device.h"
#include "worker/rpc/session.h"

namespace edgewise {
namespace {

constexpr Duration kLookAtWorkersEvery = std::chrono::milliseconds(50);
constexpr Duration kTimeToStart = std::chrono::minutes(1);
// A machine that is busy with the job must not take its own workers for lost.
constexpr Duration kWorkerTimeout = std::chrono::seconds(30);

struct Served {
  Served(const LocalClusterOptions& options, const Listeners& listeners)
      : coordinator({.min_workers = static_cast<std::uint32_t>(options.workers),
                     .worker_timeout = kWorkerTimeout,
                     .is_private = true},
                    MakeLogger("coordinator", options.log_level)),
        server(coordinator, listeners) {}

  Coordinator coordinator;
  CoordinatorServer server;
};

LocalClusterOptions Settled(LocalClusterOptions options) {
  if (options.workers < 1) Reject("a cluster needs at least 1 worker, not {}", options.workers);
  if (options.threads < 0 || options.threads > kMaxThreads)
    Reject("a worker cannot have {} threads", options.threads);
  if (options.threads == 0) options.threads = std::max(1, UsableCores() / options.workers);
  options.device = ChooseDevice(options.device).name;
  return options;
}

}  // namespace

class LocalCluster::Impl {
 public:
  explicit Impl(const LocalClusterOptions& options) {
    // Needed only until the workers have joined.
    std::optional<PrivateSocket> socket;
    if (options.workers > 1) socket.emplace();
    served_ =
        std::make_shared<Served>(options, Listeners{.socket_path = socket ? socket->path() : ""});
    try {
      socket ? StartProcesses(options, socket->path()) : StartThread(options);
      AwaitRanks(options.workers);
    } catch (...) {
      Stop();
      throw;
    }
  }

  ~Impl() { Stop(); }

  Client::Connection Connect() const { return {served_->server.InProcessChannel(), served_}; }

 private:
  void StartThread(const LocalClusterOptions& options) {
    const WorkerConfig config{.name = "local-0",
                              .device = options.device,
                              .threads = options.threads,
                              .new_communicator = LocalFabric()};
    thread_ = std::async(std::launch::async, RunWorker, config, served_->server.InProcessChannel(),
                         MakeLogger("worker", options.log_level), stop_.get_token());
  }

  void StartProcesses(const LocalClusterOptions& options, const std::string& socket) {
    for (int i = 0; i < options.workers; ++i) {
      processes_.Start({options.program, "worker", "--local-socket", socket, "--name",
                        fmt::format("local-{}", i), "--device", options.device, "--threads",
                        std::to_string(options.threads), "--log-level", options.log_level});
    }
  }

  void AwaitRanks(std::size_t workers) {
    for (Duration waited{}; waited < kTimeToStart; waited += kLookAtWorkersEvery) {
      const ClusterStatus status = served_->coordinator.AwaitCluster(kLookAtWorkersEvery);
      if (status.state == ClusterState::kReady && status.workers.size() == workers) return;
      if (thread_.valid() && thread_.wait_for(Duration()) == std::future_status::ready)
        thread_.get();
      if (processes_.AnyHasEnded())
        Fail(ErrorCode::kUnavailable, "a worker of the local cluster ended before it had joined");
    }
    Fail(ErrorCode::kUnavailable, "the local workers did not start within {} s",
         ToSeconds(kTimeToStart));
  }

  void Stop() {
    served_->coordinator.Stop();
    stop_.request_stop();
  }

  std::shared_ptr<Served> served_;
  std::stop_source stop_;
  std::future<void> thread_;
  WorkerProcesses processes_;
};

LocalCluster::LocalCluster(const LocalClusterOptions& options)
    : impl_(std::make_unique<Impl>(Settled(options))) {}
LocalCluster::LocalCluster(LocalCluster&&) noexcept = default;
LocalCluster& LocalCluster::operator=(LocalCluster&&) noexcept = default;
LocalCluster::~LocalCluster() = default;

Client LocalCluster::client() const {
  return Client(std::make_shared<const Client::Connection>(impl_->Connect()));
}

}  // namespace edgewise
