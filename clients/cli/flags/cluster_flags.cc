#include "clients/cli/flags/cluster_flags.h"

#include <cctype>

#include "clients/cli/output/console.h"
#include "common/errors.h"
#include "common/machine.h"

namespace edgewise::cli {
namespace {

std::string FlagOrVariable(const Arguments& arguments, const std::string& flag) {
  std::string variable = "EDGEWISE";
  for (const char c : flag.substr(1))
    variable += c == '-' ? '_' : static_cast<char>(std::toupper(c));
  return arguments.Text(flag, Environment(variable.c_str()).value_or(""));
}

}  // namespace

ParameterGroup ClusterFlags() {
  using enum Takes;
  return {"Cluster (each has a variable, such as EDGEWISE_COORDINATOR or EDGEWISE_TLS_CA)",
          {{"--coordinator", kValue, "HOST:PORT", "Where the coordinator is"},
           {"--address-file", kValue, "FILE", "Or the file that it writes its address to"},
           {"--token-file", kValue, "FILE", "The coordinator's token"},
           {"--tls-ca", kValue, "FILE", "Use TLS, and trust a coordinator that this has signed"},
           {"--tls-cert", kValue, "FILE", "A certificate to show to the coordinator"},
           {"--tls-key", kValue, "FILE", "Its key"},
           {"--reconnect-timeout", kValue, "TIME",
            "How long a lost coordinator has to come back (default 10m)"}}};
}

Parameter ConfigFlag() {
  return {"--config", Takes::kValue, "FILE", "TOML, with the options of the groups of collectives"};
}

Parameter DeviceFlag(const std::string& what_auto_is) {
  return {"--device", Takes::kValue, "D",
          "auto, cpu or cuda[:N] (default auto: " + what_auto_is + ")"};
}

Parameter MemoryLimitFlag() {
  return {"--memory-limit", Takes::kValue, "SIZE",
          "For a worker's jobs, such as 8G (default: its share of the device's memory)"};
}

Parameter LogLevelFlag(const std::string& by_default) {
  return {"--log-level", Takes::kValue, "LEVEL",
          fmt::format("debug, info, warn, error or off (default {})", by_default)};
}

std::optional<ClusterAccess> FindCluster(const Arguments& arguments) {
  const auto get = [&](const char* flag) { return FlagOrVariable(arguments, flag); };
  const bool by_file =
      arguments.Either("--address-file", "--coordinator").value_or(get("--coordinator").empty());
  ClusterAccess access{by_file ? "" : get("--coordinator"),
                       {.address_file = by_file ? get("--address-file") : "",
                        .token_file = get("--token-file"),
                        .tls_ca = get("--tls-ca"),
                        .tls_cert = get("--tls-cert"),
                        .tls_key = get("--tls-key")}};
  if (access.address.empty() && access.options.address_file.empty()) return std::nullopt;
  if (const std::string time = get("--reconnect-timeout"); !time.empty())
    access.options.reconnect_seconds =
        ToSeconds(ParseTime("--reconnect-timeout", time, /*least=*/0));
  return access;
}

ClusterAccess RequireCluster(const Arguments& arguments) {
  if (std::optional<ClusterAccess> access = FindCluster(arguments)) return *access;
  Reject(
      "this needs a cluster: pass --coordinator HOST:PORT or set EDGEWISE_COORDINATOR; `edgewise "
      "coordinator` starts one at {}",
      kDefaultAddress);
}

Client Connect(const Arguments& arguments) {
  ClusterAccess access = RequireCluster(arguments);
  access.options.on_retry = [](const Error& error) {
    Console::Warn(fmt::format("{}; trying again", error.what()));
  };
  return Client(access.address, access.options);
}

}  // namespace edgewise::cli
