#include "clients/cli/process/serving.h"

#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <limits>
#include <thread>

namespace edgewise::cli {

Parameter LifelineFlag() {
  return {.name = "--lifeline",
          .help = "Stop when standard input ends, as a pipe does with its writer"};
}

void FollowLifeline(const Arguments& arguments) {
  if (!arguments.Has("--lifeline")) return;
  std::thread([] {
    char ignored = 0;
    for (ssize_t got = 1; got > 0 || (got < 0 && errno == EINTR);)
      got = read(STDIN_FILENO, &ignored, 1);
    kill(getpid(), SIGTERM);
  }).detach();
}

ParameterGroup DashboardFlags(const std::string& default_port) {
  return {"Dashboard and /metrics",
          {{"--dashboard-port", Takes::kValue, "PORT", "Default: " + default_port},
           {"--no-dashboard", Takes::kNothing, "", "Serve neither"}}};
}

std::optional<std::uint16_t> DashboardPort(const Arguments& arguments, std::uint16_t by_default) {
  if (!arguments.Either("--dashboard-port", "--no-dashboard").value_or(true)) return std::nullopt;
  return static_cast<std::uint16_t>(
      arguments.Integer("--dashboard-port", 0, std::numeric_limits<std::uint16_t>::max())
          .value_or(by_default));
}

}  // namespace edgewise::cli
