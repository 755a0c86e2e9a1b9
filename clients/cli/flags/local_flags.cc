#include "clients/cli/flags/local_flags.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "clients/cli/flags/cluster_flags.h"
#include "clients/cli/output/console.h"
#include "common/cores.h"
#include "comms/nccl/library.h"
#include "worker/equipment.h"

namespace edgewise::cli {
namespace {

constexpr int kMaxLocalWorkers = 1024;
constexpr const char* kLogLevel = "error";

// Leaves just those that will have a worker. For "cuda" that is every GPU, if they can work
// together.
device::DeviceChoice ChooseLocalDevices(const std::string& request,
                                        std::optional<std::int64_t> workers) {
  device::DeviceChoice choice =
      worker::ChooseDevicesFor(workers.value_or(1), device::LocalRequest(request));
  std::size_t count =
      std::min<std::size_t>(choice.devices.size(), workers.value_or(kMaxLocalWorkers));
  if (const std::optional<MissingDependency> lack =
          count > 1 ? comms::LoadNccl().lack : std::nullopt) {
    Console::Warn(
        fmt::format("using one device of {}, since {}; {}", count, lack->what, lack->remedy));
    count = 1;
  }
  choice.devices.resize(count);
  return choice;
}

void TellOfChoice(const Console& console, const std::string& request, std::int64_t workers,
                  const device::DeviceChoice& choice) {
  // Finding out why starts CUDA, which may take longer than the job.
  if (console.quiet() || (request != "auto" && request != "cuda")) return;
  std::vector<std::string> names(choice.devices.size());
  std::ranges::transform(choice.devices, names.begin(), device::Describe);
  console.Note(fmt::format(
      "running on {}: {}", fmt::join(names, ", "),
      request == "auto" ? device::WhyLocalAutoTakesCpu(worker::ChooseDevicesFor(workers, request))
                        : choice.reason));
}

}  // namespace

Parameter CheckpointIntervalFlag() {
  return {"--checkpoint-interval", Takes::kValue, "TIME",
          "The most finished work that a crash loses (default 30s)"};
}

ParameterGroup LocalFlags() {
  return {"Private local cluster (used when no coordinator is named)",
          {{"--workers", Takes::kValue, "N", "Default: 1, or with --device cuda one for each GPU"},
           {"--threads", Takes::kValue, "T", "For each worker (default: the cores, shared out)"},
           DeviceFlag("the CPU"),
           MemoryLimitFlag(),
           {"--state-dir", Takes::kValue, "FOLDER",
            "For the checkpoints of jobs that stop early (default: $XDG_STATE_HOME/edgewise)"},
           {"--no-state", Takes::kNothing, "", "Keep none, and go on from none"},
           CheckpointIntervalFlag(),
           ConfigFlag(),
           LogLevelFlag(kLogLevel)}};
}

bool WantsLocalCluster(const Arguments& arguments) {
  std::vector<std::string> flags;
  for (const Parameter& flag : LocalFlags().parameters) flags.push_back(flag.name);
  if (arguments.Has("--coordinator") || arguments.Has("--address-file") ||
      arguments.Has("--graph") || arguments.Has("--detach")) {
    RequireCluster(arguments);
    arguments.Forbid({"--config", "--state-dir", "--no-state", "--checkpoint-interval"},
                     "is for a private local cluster; give it to `edgewise coordinator` instead");
    arguments.Forbid(flags, "is for a private local cluster; give it to `edgewise worker` instead");
    return false;
  }
  // A flag beats the environment.
  const auto is_given = [&](const std::string& flag) { return arguments.Has(flag); };
  return !FindCluster(arguments) || std::ranges::any_of(flags, is_given);
}

LocalClusterOptions ReadLocalFlags(const Arguments& arguments) {
  const std::optional<std::int64_t> workers = arguments.Integer("--workers", 1, kMaxLocalWorkers);
  const std::int64_t threads = arguments.Integer("--threads", 1, kMaxThreads).value_or(0);
  const std::string request = arguments.Text("--device", "auto");
  const device::DeviceChoice choice = ChooseLocalDevices(request, workers);
  TellOfChoice(Console(arguments), request, workers.value_or(1), choice);
  LocalClusterOptions options{
      .workers = static_cast<int>(workers.value_or(choice.devices.size())),
      .threads = static_cast<int>(threads),
      .device =
          choice.is_cuda() && choice.devices.size() == 1 ? choice.devices.front().name() : request,
      .program = std::filesystem::read_symlink("/proc/self/exe"),
      .log_level = arguments.Text("--log-level", kLogLevel),
      .config_file = arguments.Text("--config"),
      .memory_limit = arguments.Size("--memory-limit").value_or(0),
      .state_dir = arguments.Text("--state-dir"),
      .no_state = arguments.Either("--no-state", "--state-dir").value_or(false)};
  if (const std::optional<Duration> interval = arguments.Time("--checkpoint-interval"))
    options.checkpoint_seconds = ToSeconds(*interval);
  return options;
}

}  // namespace edgewise::cli
