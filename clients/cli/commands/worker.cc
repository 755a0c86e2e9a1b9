// edgewise worker
#include <fmt/format.h>

#include <sstream>
#include <stop_token>

#include "clients/cli/cluster_flags.h"
#include "clients/cpp/worker_processes.h"
#include "common/text.h"
#include "comms/ucx/interfaces.h"
#include "comms/ucx/ucx_communicator.h"
#include "device/cores.h"
#include "device/device.h"
#include "worker/rpc/session.h"

namespace edgewise::cli {
namespace {

constexpr const char* kLogLevel = "info";

std::vector<std::string> ChooseInterfaces(const Arguments& arguments,
                                          const std::string& coordinator_host) {
  if (!arguments.Has("--interface")) return {InterfaceToward(coordinator_host)};
  std::vector<std::string> names;
  std::istringstream list(arguments.Text("--interface"));
  for (std::string name; std::getline(list, name, ',');) {
    CheckInterface(name);
    names.push_back(name);
  }
  return names;
}

void Work(const Arguments& arguments, Interrupts& interrupts) {
  const Device device = ChooseDevice(arguments.Text("--device", "auto"));
  WorkerConfig config{.name = arguments.Text("--name"),
                      .host = arguments.Text("--host"),
                      .device = device.name,
                      .threads = static_cast<int>(
                          arguments.Integer("--threads", 1, kMaxThreads).value_or(UsableCores()))};
  config.connect_timeout = arguments.Seconds("--connect-timeout").value_or(config.connect_timeout);
  if (!config.name.empty()) CheckName("worker", config.name);
  if (!config.host.empty()) CheckName("host", config.host);
  const Logger log = MakeLogger("worker", arguments.Text("--log-level", kLogLevel));

  const bool is_local = arguments.Has("--local-socket");
  const Address address =
      Address::Parse(is_local ? kDefaultAddress : RequireCoordinator(arguments));
  const Channel channel =
      is_local ? OpenSocketChannel(arguments.Text("--local-socket")) : OpenChannel(address);
  const std::vector<std::string> interfaces = ChooseInterfaces(arguments, address.host);
  config.new_communicator = [interfaces] { return NewUcxCommunicator(interfaces); };

  log->info("joining {} with {} on {} ({}); peers reach this worker through {}", channel.peer,
            Counted(config.threads, "thread"), device.name, device.reason,
            fmt::join(interfaces, ", "));
  std::stop_source stop;
  const Interrupts::Scope leaving(interrupts, [&] { stop.request_stop(); });
  const auto work = [&] { RunWorker(config, channel, log, stop.get_token()); };
  is_local ? RunWhileOwnerLives(arguments.Text("--local-socket"), work) : work();
}

}  // namespace

Command WorkerCommand() {
  using enum Takes;
  return {
      .name = "worker",
      .summary = "Run a worker, and join a cluster",
      .groups = {{"Options",
                  {CoordinatorFlag(),
                   {"--name", kValue, "NAME", "Default: HOST-DEVICE and the lowest free number"},
                   {"--host", kValue, "NAME",
                    "What ranks are sorted by first (default: this machine's name)"},
                   {"--device", kValue, "D", "auto, cpu or cuda[:N] (default auto)"},
                   {"--threads", kValue, "T", "Default: the cores that this process may use"},
                   {"--interface", kValue, "IF[,IF...]",
                    "For peers (default: the one toward the coordinator)"},
                   {"--connect-timeout", kValue, "SECONDS",
                    "How long to wait for the coordinator (default 30)"},
                   LogLevelFlag(kLogLevel),
                   // How a private local cluster starts its workers. Not part of the interface.
                   {"--local-socket", kValue}}}},
      .run = Work};
}

}  // namespace edgewise::cli
