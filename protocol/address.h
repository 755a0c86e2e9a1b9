// The address of a coordinator.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace edgewise::protocol {

// In place of HOST:PORT, before the path of a local cluster's socket.
inline constexpr std::string_view kSocketPrefix = "unix:";

struct Address {
  std::string host;  // A name, or an IP address without brackets.
  std::uint16_t port = 0;

  // Takes HOST:PORT, with an IPv6 address in brackets.
  static Address Parse(std::string_view text);
  std::string ToString() const;

  // Whether only this machine can reach it. Looks up no name.
  bool IsLoopback() const;
};

}  // namespace edgewise::protocol
