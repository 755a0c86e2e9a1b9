// Choosing the network interfaces that UCX may use. Left alone, it would listen on all of them.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace edgewise::comms {

inline constexpr const char* kRdmaCards = "/sys/class/infiniband";

// The interface through which this machine reaches `host`, a name or an address. Sends nothing.
std::string InterfaceToward(const std::string& host);

// That of the default route, or else any that is up. Loopback only if there is no other.
std::string OutwardInterface();

// Those that are up, with their addresses; and RDMA ports such as "mlx5_0:1", with none.
std::map<std::string, std::vector<std::string>> ListInterfaces();

constexpr bool IsRdmaPort(std::string_view name) {
  return name.find(':') != std::string_view::npos;
}

// Adds the active RDMA ports of the cards behind these interfaces, or of `all` cards.
std::vector<std::string> WithRdmaPorts(std::vector<std::string> names, bool all,
                                       const std::filesystem::path& cards = kRdmaCards);

// Each interface with the RDMA ports of its card; other ports go with the first. What is down is
// left out, so that a new group can do without a link that broke the last. Throws if that is all.
std::vector<std::vector<std::string>> RailsOf(const std::vector<std::string>& names);

// Refuses a name that is none of those.
void CheckInterface(const std::string& name);

}  // namespace edgewise::comms
