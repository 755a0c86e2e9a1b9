#include "comms/ucx/interfaces.h"

#include <fmt/ranges.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <map>
#include <memory>
#include <ranges>
#include <set>
#include <sstream>

#include "common/errors.h"
#include "common/file_descriptor.h"
#include "common/text.h"

namespace edgewise::comms {
namespace {

// Empty for anything but an internet address.
std::string AddressText(const sockaddr* address) {
  if (address == nullptr) return {};
  const socklen_t length =
      address->sa_family == AF_INET ? sizeof(sockaddr_in) : sizeof(sockaddr_in6);
  std::array<char, NI_MAXHOST> text{};
  getnameinfo(address, length, text.data(), text.size(), nullptr, 0, NI_NUMERICHOST);
  return text.data();
}

// UCX cannot use one whose link is down.
std::map<std::string, std::string> InterfacesByAddress() {
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) FailWithErrno(errno, "cannot list the network interfaces");
  const std::unique_ptr<ifaddrs, decltype(&freeifaddrs)> owner(first, freeifaddrs);
  std::map<std::string, std::string> interfaces;
  for (const ifaddrs* entry = first; entry != nullptr; entry = entry->ifa_next) {
    if ((entry->ifa_flags & IFF_RUNNING) != 0)
      interfaces.emplace(AddressText(entry->ifa_addr), entry->ifa_name);
  }
  interfaces.erase("");
  return interfaces;
}

// Connecting a datagram socket only looks up the route.
std::string OwnAddressToward(const addrinfo& peer) {
  const FileDescriptor probe(socket(peer.ai_family, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  sockaddr_storage storage{};
  auto* const own = reinterpret_cast<sockaddr*>(&storage);
  socklen_t length = sizeof(storage);
  const bool routed = probe && connect(probe.get(), peer.ai_addr, peer.ai_addrlen) == 0 &&
                      getsockname(probe.get(), own, &length) == 0;
  return routed ? AddressText(own) : "";
}

}  // namespace

std::string OutwardInterface() {
  const auto up = ListInterfaces();
  std::ifstream routes("/proc/net/route");
  for (std::string line; std::getline(routes, line);) {
    std::string name;
    std::string destination;
    std::istringstream(line) >> name >> destination;
    if (destination == "00000000" && up.contains(name)) return name;
  }
  for (const auto& [name, addresses] : up) {
    if (name != "lo" && !IsRdmaPort(name)) return name;
  }
  return "lo";
}

std::string InterfaceToward(const std::string& host) {
  const addrinfo hints{.ai_socktype = SOCK_DGRAM};
  addrinfo* first = nullptr;
  if (const int status = getaddrinfo(host.c_str(), "9", &hints, &first); status != 0) {
    Fail(ErrorCode::kUnavailable, "cannot look up {}: {}", Quoted(host), gai_strerror(status));
  }
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(first, freeaddrinfo);
  const std::map<std::string, std::string> interfaces = InterfacesByAddress();
  for (const addrinfo* peer = first; peer != nullptr; peer = peer->ai_next) {
    const auto found = interfaces.find(OwnAddressToward(*peer));
    if (found != interfaces.end()) return found->second;
  }
  Fail(ErrorCode::kUnavailable, "no interface that is up leads to {}; name one with --interface",
       Quoted(host));
}

std::map<std::string, std::vector<std::string>> ListInterfaces() {
  std::map<std::string, std::vector<std::string>> interfaces;
  for (const auto& [address, name] : InterfacesByAddress()) interfaces[name].push_back(address);
  for (const std::string& port : WithRdmaPorts({}, /*all=*/true)) interfaces[port];
  return interfaces;
}

std::vector<std::string> WithRdmaPorts(std::vector<std::string> names, bool all,
                                       const std::filesystem::path& cards) {
  namespace fs = std::filesystem;
  std::set<std::string> ports;
  std::error_code none;
  for (const fs::path& card : fs::directory_iterator(cards, none)) {
    const auto is_its = [&](const std::string& name) {
      return exists(card / "device/net" / name, none);
    };
    if (!all && std::ranges::none_of(names, is_its)) continue;
    for (const fs::path& port : fs::directory_iterator(card / "ports", none)) {
      std::string state;
      std::getline(std::ifstream(port / "state"), state);
      if (state.ends_with(" ACTIVE"))
        ports.insert(card.filename().string() + ':' + port.filename().string());
    }
  }
  for (const std::string& name : names) ports.erase(name);
  names.insert(names.end(), ports.begin(), ports.end());
  return names;
}

std::vector<std::vector<std::string>> RailsOf(const std::vector<std::string>& names) {
  std::vector<std::vector<std::string>> rails;
  for (const std::string& name : names) {
    if (!IsRdmaPort(name)) rails.push_back(WithRdmaPorts({name}, /*all=*/false));
  }
  if (rails.empty()) rails.emplace_back();
  for (const std::string& name : names) {
    if (std::ranges::count(rails | std::views::join, name) == 0) rails.front().push_back(name);
  }
  const auto up = ListInterfaces();
  for (auto& rail : rails)
    std::erase_if(rail, [&](const std::string& name) { return !up.contains(name); });
  if (std::ranges::all_of(rails, std::ranges::empty))
    Fail(ErrorCode::kUnavailable, "none of its interfaces is up: {}", fmt::join(names, ", "));
  return rails;
}

void CheckInterface(const std::string& name) {
  const auto interfaces = ListInterfaces();
  if (interfaces.contains(name)) return;
  Reject("this machine has no interface {} that is up; it has {}", Quoted(name),
         fmt::join(interfaces | std::views::keys, ", "));
}

}  // namespace edgewise::comms
