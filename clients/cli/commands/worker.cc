// edgewise worker
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <sstream>
#include <stop_token>
#include <thread>

#include "clients/cli/flags/cluster_flags.h"
#include "clients/cli/output/console.h"
#include "clients/cli/process/launcher.h"
#include "clients/cli/process/serving.h"
#include "clients/cpp/worker_processes.h"
#include "common/cores.h"
#include "common/machine.h"
#include "common/text.h"
#include "common/timing.h"
#include "comms/local/socket_transport.h"
#include "comms/ucx/interfaces.h"
#include "comms/ucx/ucx_communicator.h"
#include "worker/rpc/session.h"

namespace edgewise::cli {
namespace {

constexpr const char* kWorkerLogLevel = "info";
constexpr Duration kTimeToLeave = std::chrono::seconds(30);
// An abort may wait for a peer on the same host, which first has to finish the kernel that it is
// in.
constexpr const char* kTimeToAbort = "2m";

// A launcher may start the workers before the coordinator has written its address.
protocol::Address AwaitAddress(const ClusterAccess& cluster, Duration patience) {
  for (Backoff backoff(patience);;) {
    try {
      return protocol::AddressOf(cluster.address, cluster.options);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::kNotFound) throw;
      if (!backoff.Wait())
        Fail(ErrorCode::kUnavailable, "no coordinator has written its address: {}", error.what());
    }
  }
}

std::vector<std::string> ChooseInterfaces(const Arguments& arguments,
                                          const protocol::Address& coordinator) {
  if (!arguments.Has("--interface")) {
    std::string toward = comms::InterfaceToward(coordinator.host);
    // A host's own name may resolve to 127.0.1.1, and yet other hosts know it by that name.
    if (toward == "lo" && !coordinator.IsLoopback()) toward = comms::OutwardInterface();
    return comms::WithRdmaPorts({toward}, /*all=*/toward != "lo");
  }
  std::vector<std::string> names;
  std::istringstream list(arguments.Text("--interface"));
  for (std::string name; std::getline(list, name, ',');) {
    comms::CheckInterface(name);
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return comms::WithRdmaPorts(names, /*all=*/false);
}

// NCCL takes its interfaces from the environment alone, and reads that when it is first used.
void TellNccl(const std::vector<std::string>& interfaces, bool overrule) {
  std::map<std::string, std::string> lists;
  for (const std::string& name : interfaces) {
    std::string& list = lists[comms::IsRdmaPort(name) ? "NCCL_IB_HCA" : "NCCL_SOCKET_IFNAME"];
    list += (list.empty() ? "=" : ",") + name;  // The sign asks for exact names.
  }
  // NOLINTBEGIN(concurrency-mt-unsafe): no thread that reads the environment has started yet
  if (!lists.contains("NCCL_IB_HCA")) setenv("NCCL_IB_DISABLE", "1", 0);
  for (const auto& [variable, list] : lists)
    setenv(variable.c_str(), list.c_str(), overrule ? 1 : 0);
  // NOLINTEND(concurrency-mt-unsafe)
}

// Nothing may be unwound or joined then. The coordinator learns of it as of any other end.
comms::AbortLimit LimitOfAborts() {
  const std::string variable = "EDGEWISE_NCCL_ABORT_TIMEOUT";
  const Duration time =
      ParseTime(variable, Environment(variable.c_str()).value_or(kTimeToAbort), /*least=*/0.001);
  const std::string last_words = fmt::format(
      "edgewise: NCCL has not aborted within {} s, and may still use the device's memory; "
      "start the worker again, or raise {}\n",
      ToSeconds(time), variable);
  return {time, [last_words] {
            PrintAside(last_words);
            _exit(1);
          }};
}

// A launcher that binds a process to cores has shared them out already.
int ThreadsOf(const LaunchedAs& launched) {
  const std::uint32_t share =
      launched.cores.value_or(std::thread::hardware_concurrency() / launched.local_count);
  return static_cast<int>(std::clamp<std::uint32_t>(share, 1, device::DefaultThreads()));
}

void Work(const Arguments& arguments, Interrupts& interrupts) {
  FollowLifeline(arguments);
  const LaunchedAs launched = AskLauncher();
  worker::WorkerConfig config{.name = arguments.Text("--name"),
                              .first_number = launched.local_rank,
                              .host = arguments.Text("--host")};
  config.connect_timeout = arguments.Time("--connect-timeout").value_or(config.connect_timeout);
  if (!config.name.empty()) CheckName("worker", config.name);
  if (!config.host.empty()) CheckName("host", config.host);
  const Logger log = MakeLogger("worker", arguments.Text("--log-level", kWorkerLogLevel));

  const std::string socket = arguments.Text("--local-socket");
  const std::optional<ClusterAccess> cluster =
      socket.empty() ? FindCluster(arguments) : std::nullopt;
  const protocol::Address address = cluster ? AwaitAddress(*cluster, config.connect_timeout)
                                            : protocol::Address::Parse(kDefaultAddress);
  const std::vector<std::string> interfaces = ChooseInterfaces(arguments, address);
  TellNccl(interfaces, /*overrule=*/arguments.Has("--interface"));

  const device::DeviceChoice choice =
      worker::ChooseDevicesForPeers(arguments.Text("--device", "auto"));
  const device::DeviceInfo& device = choice.devices[launched.local_rank % choice.devices.size()];
  config.threads = static_cast<int>(
      arguments.Integer("--threads", 1, kMaxThreads).value_or(ThreadsOf(launched)));
  config.memory_limit =
      arguments.Size("--memory-limit").value_or(device::MemoryShare(choice, launched.local_count));
  config.workers_on_host = static_cast<std::uint32_t>(
      arguments.Integer("--local-workers", 1).value_or(launched.local_count));

  protocol::Dialer dial = [&] { return protocol::OpenSocketChannel(socket); };
  worker::KeyedFactory new_communicator = worker::WithoutKey(comms::NewSocketCommunicator);
  if (socket.empty()) {
    const auto [text, options] = RequireCluster(arguments);
    dial = protocol::NewDialer(text, options);
    config.reconnect_timeout = FromSeconds(options.reconnect_seconds);
    new_communicator = std::bind_front(comms::NewUcxCommunicator, interfaces);
  }
  config.equipment =
      worker::EquipForPeers(device, config.memory_limit, new_communicator, LimitOfAborts());
  if (choice.is_cuda()) log->info("{} has passed its self-test", device.name());
  log->info("joining {} with {} and {} on {}: {}; peers reach this worker through {}", dial().peer,
            Counted(config.threads, "thread"), ByteSize(config.memory_limit),
            device::Describe(device), choice.reason, fmt::join(interfaces, ", "));

  std::stop_source stop;
  const Interrupts::Scope leaving(interrupts, [&] { stop.request_stop(); }, kTimeToLeave);
  const auto work = [&] { worker::RunWorker(config, dial, log, stop.get_token()); };
  socket.empty() ? work() : client::RunWhileOwnerLives(socket, work);
}

}  // namespace

Command WorkerCommand() {
  using enum Takes;
  return {
      .name = "worker",
      .summary = "Run a worker, and join a cluster",
      .groups = {{"Options",
                  {{"--name", kValue, "NAME", "Default: HOST-DEVICE and the lowest free number"},
                   {"--host", kValue, "NAME",
                    "What ranks are sorted by first (default: this machine's name)"},
                   DeviceFlag("a GPU, if there is one"),
                   {"--threads", kValue, "T", "Default: the cores that this process may use"},
                   MemoryLimitFlag(),
                   {"--interface", kValue, "IF[,IF...]",
                    "For peers, all at once (default: the one toward the coordinator)"},
                   {"--connect-timeout", kValue, "TIME",
                    "How long to wait for the coordinator at first (default 30s)"},
                   LifelineFlag(),
                   LogLevelFlag(kWorkerLogLevel),
                   // How a private local cluster starts its workers. Not part of the interface.
                   {"--local-socket", kValue},
                   {"--local-workers", kValue}}},
                 ClusterFlags()},
      .run = Work};
}

}  // namespace edgewise::cli
