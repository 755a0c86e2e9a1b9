#include "clients/cli/cluster_flags.h"

#include <cstdlib>

#include "common/errors.h"

namespace edgewise::cli {

Parameter CoordinatorFlag() {
  return {"--coordinator", Takes::kValue, "HOST:PORT",
          "The cluster (default: EDGEWISE_COORDINATOR)"};
}

Parameter LogLevelFlag(const std::string& by_default) {
  return {"--log-level", Takes::kValue, "LEVEL",
          fmt::format("debug, info, warn, error or off (default {})", by_default)};
}

std::optional<std::string> FindCoordinator(const Arguments& arguments) {
  if (arguments.Has("--coordinator")) return arguments.Text("--coordinator");
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing here changes the environment
  const char* const address = std::getenv("EDGEWISE_COORDINATOR");
  if (address == nullptr || *address == '\0') return std::nullopt;
  return address;
}

std::string RequireCoordinator(const Arguments& arguments) {
  if (std::optional<std::string> address = FindCoordinator(arguments)) return *address;
  Reject(
      "this needs a cluster: pass --coordinator HOST:PORT or set EDGEWISE_COORDINATOR; `edgewise "
      "coordinator` starts one at {}",
      kDefaultAddress);
}

}  // namespace edgewise::cli
