#include "edgewise/local_cluster.h"

#include <algorithm>
#include <list>
#include <mutex>
#include <optional>
#include <thread>

#include "clients/cpp/embedded_worker.h"
#include "clients/cpp/service.h"
#include "clients/cpp/worker_processes.h"
#include "common/cores.h"
#include "common/errors.h"
#include "common/machine.h"
#include "comms/config_file.h"
#include "coordinator/dashboard/dashboard.h"
#include "coordinator/rpc/server.h"
#include "coordinator/store/checkpoint_shelf.h"
#include "protocol/secrets.h"

namespace edgewise {
namespace {

constexpr Duration kLookAtWorkersEvery = std::chrono::milliseconds(50);
constexpr Duration kTimeToStart = std::chrono::minutes(5);
// A machine that is busy with the job must not take its own workers for lost.
constexpr Duration kWorkerTimeout = std::chrono::seconds(30);

coordinator::CoordinatorConfig ConfigOf(const LocalClusterOptions& options, bool has_gpus) {
  return {.min_workers = static_cast<std::uint32_t>(options.workers),
          .worker_timeout = kWorkerTimeout,
          .is_private = true,
          .has_stand_in = has_gpus,
          .comms = comms::ReadConfigFile(options.config_file),
          .checkpoint_interval = FromSeconds(options.checkpoint_seconds)};
}

std::shared_ptr<coordinator::Archive> ArchiveOf(const LocalClusterOptions& options,
                                                const device::DeviceInfo& device) {
  if (options.no_state) return std::make_shared<coordinator::Archive>();
  // A folder that was asked for must serve, and that is better known now than at the first
  // checkpoint.
  if (!options.state_dir.empty())
    MakePrivateFolder(std::filesystem::path(options.state_dir) / "runs");
  std::vector kinds = {std::string(device::DeviceKind(device.name()))};
  // Whoever leaves the device open has not asked for the last bits of either kind.
  if (options.device == "auto") kinds.emplace_back("cuda");
  return coordinator::OpenCheckpointShelf(
      {options.state_dir.empty() ? UserStateFolder() : std::filesystem::path(options.state_dir),
       std::move(kinds), options.is_for_one_job});
}

// Also chooses the devices, which the workers take in turn.
std::vector<device::DeviceInfo> Settle(LocalClusterOptions& options) {
  if (options.workers < 1) Reject("a cluster needs at least 1 worker, not {}", options.workers);
  if (options.threads < 0 || options.threads > kMaxThreads)
    Reject("a worker cannot have {} threads", options.threads);
  const bool is_an_interval =
      options.checkpoint_seconds > 0 && options.checkpoint_seconds <= kMostSeconds;
  if (!is_an_interval) Reject("checkpoints cannot be {} s apart", options.checkpoint_seconds);
  device::DeviceChoice choice =
      worker::ChooseDevicesFor(options.workers, device::LocalRequest(options.device));
  if (options.threads == 0) options.threads = device::DefaultThreads(options.workers);
  if (options.memory_limit == 0)
    options.memory_limit = device::MemoryShare(choice, options.workers);
  return std::move(choice.devices);
}

// One worker on the CPU, with what all were given together.
worker::WorkerConfig StandInFor(const LocalClusterOptions& asked) {
  const std::uint64_t share = UsableMemory() / asked.workers;
  const std::uint64_t memory =
      asked.workers * (asked.memory_limit == 0 ? share : std::min(asked.memory_limit, share));
  return {.name = "local-cpu",
          .threads = asked.threads == 0 ? device::DefaultThreads()
                                        : std::min(asked.threads * asked.workers, kMaxThreads),
          .memory_limit = memory,
          .equipment = worker::EquipAlone({}, memory)};
}

}  // namespace

class LocalCluster::Impl {
 public:
  explicit Impl(const LocalClusterOptions& asked) {
    LocalClusterOptions options = asked;
    const std::vector<device::DeviceInfo> devices = Settle(options);
    const bool has_gpus = devices.front().cuda_index.has_value();
    coordinator_ = std::make_shared<coordinator::Coordinator>(
        ConfigOf(options, has_gpus), MakeLogger("coordinator", options.log_level),
        ArchiveOf(options, devices.front()));
    try {
      if (options.dashboard_port) ServeDashboard(*options.dashboard_port);
      if (options.workers > 1 || options.shared) Share();
      options.workers > 1 ? StartProcesses(options, devices, socket_->path())
                          : Embed(options, devices.front());
      AwaitRanks(options.workers);
      if (has_gpus) standing_by_ = std::jthread([this, asked] { StandBy(asked); });
    } catch (...) {
      coordinator_->Stop();
      throw;
    }
    if (!options.shared) socket_.reset();  // It was needed only for the workers to join.
  }

  ~Impl() { coordinator_->Stop(); }

  const std::shared_ptr<coordinator::Coordinator>& coordinator() const { return coordinator_; }

  const std::shared_ptr<Steward>& budget() const { return budget_; }

  std::string address() const {
    const std::scoped_lock lock(mutex_);
    return socket_ ? std::string(protocol::kSocketPrefix) + socket_->path() : "";
  }

  void Share() {
    const std::scoped_lock lock(mutex_);
    if (socket_) return;
    auto socket = std::make_unique<client::PrivateSocket>();
    servers_.emplace_back(*coordinator_, coordinator::Listeners{.socket_path = socket->path()});
    socket_ = std::move(socket);
  }

  std::string ServeDashboard(std::uint16_t port) {
    const std::scoped_lock lock(mutex_);
    if (!dashboard_) {
      const coordinator::DashboardSite site{.address = {"127.0.0.1", port},
                                            .token = protocol::RandomToken()};
      dashboard_.emplace(*coordinator_, site);
      coordinator_->SetDashboardUrl(dashboard_->Url(site.address.host) + "#token=" + site.token);
    }
    return coordinator_->AwaitCluster().dashboard_url;
  }

 private:
  void Embed(const LocalClusterOptions& options, const device::DeviceInfo& device) {
    const worker::WorkerConfig config{
        .name = "local-0",
        .threads = options.threads,
        .memory_limit = options.memory_limit,
        .equipment = worker::EquipAlone(device, options.memory_limit)};
    if (options.is_for_one_job) budget_ = config.equipment.budget;
    embedded_.emplace(*coordinator_, config, budget_, MakeLogger("worker", options.log_level));
  }

  void StandBy(const LocalClusterOptions& asked) {
    coordinator_->StandBy([&] {
      stand_in_.emplace(*coordinator_, StandInFor(asked), nullptr,
                        MakeLogger("worker", asked.log_level));
    });
    embedded_.reset();  // For its memory, and only now, since a device that has failed may hang.
  }

  void StartProcesses(const LocalClusterOptions& options,
                      std::span<const device::DeviceInfo> devices, const std::string& socket) {
    const std::size_t count = options.workers;
    for (std::size_t i = 0; i < count; ++i) {
      const device::DeviceInfo& device = devices[i % devices.size()];
      // NCCL refuses two ranks on one GPU, unless it takes them for being on different hosts.
      std::vector<std::string> environment;
      if (device.cuda_index && i >= devices.size())
        environment.push_back(fmt::format("NCCL_HOSTID=edgewise-{}", i / devices.size()));
      processes_.Start(
          {options.program, "worker", "--local-socket", socket, "--name",
           fmt::format("local-{}", i), "--device", device.name(), "--threads",
           std::to_string(options.threads), "--memory-limit", std::to_string(options.memory_limit),
           "--local-workers", std::to_string(count), "--interface", "lo", "--log-level",
           options.log_level},
          environment);
    }
  }

  void AwaitRanks(std::size_t workers) {
    for (Duration waited{}; waited < kTimeToStart; waited += kLookAtWorkersEvery) {
      const ClusterStatus status = coordinator_->AwaitCluster(kLookAtWorkersEvery);
      if (status.state == ClusterState::kReady && status.workers.size() == workers) return;
      if (processes_.AnyHasEnded() || (embedded_ && status.workers.empty())) {
        const std::string ulimits = DescribeUlimits();
        Fail(ErrorCode::kUnavailable, "a worker of the local cluster ended before it had joined{}",
             ulimits.empty() ? "" : ", most likely for lack of memory or threads" + ulimits);
      }
    }
    Fail(ErrorCode::kUnavailable, "the local workers did not start within {} s",
         ToSeconds(kTimeToStart));
  }

  std::shared_ptr<coordinator::Coordinator>
      coordinator_;           // Clients keep it, for the results that it has.
  mutable std::mutex mutex_;  // Over the next three.
  std::unique_ptr<client::PrivateSocket> socket_;
  std::list<coordinator::CoordinatorServer> servers_;
  std::optional<coordinator::Dashboard> dashboard_;
  std::shared_ptr<Steward> budget_;  // For what the coordinator holds, if that is counted.
  std::optional<client::EmbeddedWorker> embedded_;
  client::WorkerProcesses processes_;
  std::optional<client::EmbeddedWorker> stand_in_;
  std::jthread standing_by_;  // Until the coordinator stops, or the stand-in has come.
};

LocalCluster::LocalCluster(const LocalClusterOptions& options)
    : impl_(std::make_unique<Impl>(options)) {}
LocalCluster::LocalCluster(LocalCluster&&) noexcept = default;
LocalCluster& LocalCluster::operator=(LocalCluster&&) noexcept = default;
LocalCluster::~LocalCluster() = default;

Client LocalCluster::client() const {
  return Client(client::ServeDirectly(impl_->coordinator(), impl_->budget()));
}

std::string LocalCluster::address() const { return impl_->address(); }

std::string LocalCluster::Share() {
  impl_->Share();
  return address();
}

std::string LocalCluster::ServeDashboard(std::uint16_t port) { return impl_->ServeDashboard(port); }

}  // namespace edgewise
