// What the commands share that serve until they are stopped.
#pragma once

#include <cstdint>
#include <optional>

#include "clients/cli/parsing/command.h"

namespace edgewise::cli {

Parameter LifelineFlag();
// With that flag, the end of standard input will be taken for SIGTERM.
void FollowLifeline(const Arguments& arguments);

ParameterGroup DashboardFlags(const std::string& default_port);
// None if no dashboard is wanted.
std::optional<std::uint16_t> DashboardPort(const Arguments& arguments, std::uint16_t by_default);

}  // namespace edgewise::cli
