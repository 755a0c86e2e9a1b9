// edgewise status
#include <fmt/format.h>

#include "clients/cli/flags/cluster_flags.h"
#include "clients/cli/output/console.h"
#include "clients/cli/output/json.h"

namespace edgewise::cli {
namespace {

void ShowStatus(const Arguments& arguments, Interrupts& /*interrupts*/) {
  const ClusterStatus status = Connect(arguments).GetClusterStatus();
  if (arguments.Has("--json")) return Print(ToJson(status));
  Print(fmt::format("epoch {}: {}{}\n", status.epoch, protocol::NameOf(status.state),
                    status.root.empty() ? "" : ", with the root " + status.root));
  std::vector<std::vector<std::string>> rows = {
      {"RANK", "NAME", "HOST", "DEVICE", "THREADS", "PID"}};
  for (const WorkerInfo& worker : status.workers) {
    rows.push_back({worker.rank ? std::to_string(*worker.rank) : "-", worker.name, worker.host,
                    worker.device + (worker.pci_address.empty() ? "" : " at " + worker.pci_address),
                    std::to_string(worker.threads), std::to_string(worker.pid)});
  }
  PrintColumns(rows);
  if (!status.dashboard_url.empty()) Print(fmt::format("dashboard: {}\n", status.dashboard_url));
}

}  // namespace

Command StatusCommand() {
  return {.name = "status",
          .summary = "Show a cluster's epoch, root and workers",
          .groups = {{"Options", {JsonFlag()}}, ClusterFlags()},
          .run = ShowStatus};
}

}  // namespace edgewise::cli
