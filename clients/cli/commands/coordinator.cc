// edgewise coordinator
#include <latch>
#include <optional>

#include <malloc.h>

#include "clients/cli/flags/cluster_flags.h"
#include "clients/cli/flags/local_flags.h"
#include "clients/cli/process/serving.h"
#include "common/atomic_file.h"
#include "common/errors.h"
#include "common/machine.h"
#include "common/version.h"
#include "comms/config_file.h"
#include "coordinator/dashboard/dashboard.h"
#include "coordinator/rpc/server.h"
#include "coordinator/store/state_folder.h"
#include "protocol/secrets.h"

namespace edgewise::cli {
namespace {

constexpr int kMaxWorkers = 1'000'000;
constexpr std::uint16_t kDashboardPort = 8789;
constexpr const char* kLogLevel = "info";
constexpr Duration kTimeToStop = std::chrono::seconds(20);

coordinator::CoordinatorConfig ConfigOf(const Arguments& arguments) {
  coordinator::CoordinatorConfig config{.comms = comms::ReadConfigFile(arguments.Text("--config"))};
  config.min_workers = static_cast<std::uint32_t>(
      arguments.Integer("--min-workers", 1, kMaxWorkers).value_or(config.min_workers));
  config.worker_timeout = arguments.Time("--worker-timeout").value_or(config.worker_timeout);
  config.checkpoint_interval =
      arguments.Time("--checkpoint-interval").value_or(config.checkpoint_interval);
  config.seals_links = arguments.Has("--tls-cert");
  config.retention.age = arguments.Time("--keep-results").value_or(config.retention.age);
  config.retention.count = arguments.Integer("--keep-jobs", 1).value_or(config.retention.count);
  return config;
}

// By default each port has a folder, so that a coordinator finds its own again.
std::shared_ptr<coordinator::Archive> OpenArchive(const Arguments& arguments, std::uint16_t port) {
  const coordinator::DiskLimit limit = arguments.Size("--disk-limit");
  const std::optional<bool> has_folder = arguments.Either("--state-dir", "--no-state");
  if (!has_folder)
    return coordinator::OpenFreeStateFolder(UserStateFolder() / fmt::format("coordinator-{}", port),
                                            limit);
  return *has_folder ? coordinator::OpenStateFolder(arguments.Text("--state-dir"), limit)
                     : coordinator::OpenTemporaryStateFolder(limit);
}

// Left to itself, the allocator learns to keep freed blocks of up to 32 MiB, for each thread.
void ReturnFreedMemory() {
  // NOLINTBEGIN(concurrency-mt-unsafe): they take the allocator's lock
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 4 << 20);
  if (DescribeUlimits().empty()) mallopt(M_ARENA_MAX, 4);  // Else there is only one.
  // NOLINTEND(concurrency-mt-unsafe)
}

// Nobody can connect to "every address".
protocol::Address AsOthersReachIt(protocol::Address address, const Arguments& arguments) {
  if (address.host == "0.0.0.0" || address.host == "::") address.host = MachineName();
  address.host = arguments.Text("--advertise", address.host);
  return protocol::Address::Parse(address.ToString());
}

// On the host of the API and with its access, so that the same people get in.
std::optional<coordinator::DashboardSite> SiteOf(const Arguments& arguments,
                                                 const coordinator::Listeners& api) {
  const std::optional<std::uint16_t> port =
      DashboardPort(arguments, api.address->port == 0 ? 0 : kDashboardPort);
  if (!port) return std::nullopt;
  return coordinator::DashboardSite{.address = {api.address->host, *port},
                                    .takes_any_port = !arguments.Has("--dashboard-port"),
                                    .access = api.access};
}

void Serve(const Arguments& arguments, Interrupts& interrupts) {
  ReturnFreedMemory();
  FollowLifeline(arguments);
  const coordinator::Listeners listeners{
      .address = protocol::Address::Parse(arguments.Text("--listen", kDefaultAddress)),
      .access = {.tls_cert = arguments.Text("--tls-cert"),
                 .tls_key = arguments.Text("--tls-key"),
                 .tls_client_ca = arguments.Text("--tls-client-ca"),
                 .token_file = arguments.Text("--token-file"),
                 .is_insecure = arguments.Has("--insecure")}};
  std::optional<coordinator::DashboardSite> site = SiteOf(arguments, listeners);
  const coordinator::CoordinatorConfig config = ConfigOf(arguments);
  const Logger log = MakeLogger("coordinator", arguments.Text("--log-level", kLogLevel));
  const std::shared_ptr<coordinator::Archive> archive =
      OpenArchive(arguments, listeners.address->port);
  std::optional<AtomicFile> address_file;
  if (arguments.Has("--address-file")) address_file.emplace(arguments.Text("--address-file"));

  coordinator::Coordinator coordinator(config, log, archive);
  std::latch interrupted(1);
  const Interrupts::Scope stopping(interrupts, [&] { interrupted.count_down(); }, kTimeToStop);
  const coordinator::CoordinatorServer server(coordinator, listeners);
  log->info("edgewise {} is listening on {}", Version(), server.address()->ToString());
  if (archive->is_durable())
    log->info("its state is in {}", archive->scratch_folder().parent_path().string());
  const bool has_own_token = !server.own_token_path().empty();
  if (has_own_token)
    log->info("only this user is let in, by the token in {}", server.own_token_path());
  const protocol::Address advertised = AsOthersReachIt(*server.address(), arguments);
  std::optional<coordinator::Dashboard> dashboard;
  if (site) {
    site->token = server.token();
    const std::string url = dashboard.emplace(coordinator, *site).Url(advertised.host);
    // Only those who have the token can ask for the status, but others may read the log.
    coordinator.SetDashboardUrl(has_own_token ? url + "#token=" + site->token : url);
    log->info("the dashboard is at {}{}", url,
              has_own_token ? " (`edgewise status` has a link with the token)" : "");
  }
  if (address_file) {
    address_file->Write(advertised.ToString() + '\n');
    address_file->Commit();
  }
  interrupted.wait();
  log->info("stopping");
}

}  // namespace

Command CoordinatorCommand() {
  using enum Takes;
  return {
      .name = "coordinator",
      .summary = "Run a cluster's coordinator",
      .groups =
          {{"Options",
            {{"--listen", kValue, "HOST:PORT",
              fmt::format("Default {}; port 0 picks one", kDefaultAddress)},
             {"--address-file", kValue, "FILE", "Write the address here, once serving"},
             {"--advertise", kValue, "HOST",
              "The host to write there (default: the one listened on)"},
             {"--min-workers", kValue, "N",
              "Start no job before this many have joined (default 1)"},
             {"--worker-timeout", kValue, "TIME", "How long a silent worker has (default 10s)"},
             ConfigFlag(),
             LifelineFlag(),
             LogLevelFlag(kLogLevel)}},
           DashboardFlags(fmt::format("{} if it is free, on the host of --listen", kDashboardPort)),
           {"State",
            {{"--state-dir", kValue, "FOLDER",
              "For graphs, jobs and results (default: $XDG_STATE_HOME/edgewise/coordinator-PORT)"},
             {"--no-state", kNothing, "", "Keep nothing across a restart"},
             CheckpointIntervalFlag(),
             {"--keep-results", kValue, "TIME",
              "Forget a job this long after its end (default 7d)"},
             {"--keep-jobs", kValue, "N", "Or once this many have ended after it (default 10000)"},
             {"--disk-limit", kValue, "SIZE",
              "Or, oldest first, to stay within this (default: half of the free room)"}}},
           {"Access (by default this user alone; any address but loopback needs TLS with a token "
            "or a client CA)",
            {{"--tls-cert", kValue, "FILE", "The coordinator's certificate"},
             {"--tls-key", kValue, "FILE", "Its key"},
             {"--token-file", kValue, "FILE", "Let in only those who have this token"},
             {"--tls-client-ca", kValue, "FILE",
              "Let in only those whose certificate this has signed"},
             {"--insecure", kNothing, "", "Let in whoever can reach the address"}}}},
      .run = Serve};
}

}  // namespace edgewise::cli
