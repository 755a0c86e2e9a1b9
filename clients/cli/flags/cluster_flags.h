// How commands find their cluster, and prove to it who they are.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clients/cli/parsing/command.h"
#include "edgewise/client.h"

namespace edgewise::cli {

inline constexpr const char* kDefaultAddress = "127.0.0.1:8790";

// Each has a variable, which it beats: EDGEWISE_TOKEN_FILE for --token-file.
ParameterGroup ClusterFlags();

Parameter ConfigFlag();
Parameter DeviceFlag(const std::string& what_auto_is);
Parameter MemoryLimitFlag();
Parameter LogLevelFlag(const std::string& by_default);

struct ClusterAccess {
  std::string address;  // Empty if the options have an address file.
  ClientOptions options;
};

// None if neither a flag nor a variable names a cluster.
std::optional<ClusterAccess> FindCluster(const Arguments& arguments);
// Refuses to go on without one.
ClusterAccess RequireCluster(const Arguments& arguments);

Client Connect(const Arguments& arguments);

}  // namespace edgewise::cli
