#include "protocol/address.h"

#include <arpa/inet.h>

#include <charconv>

#include "common/errors.h"
#include "common/text.h"

namespace edgewise::protocol {

Address Address::Parse(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  std::string_view host = text.substr(0, colon);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);

  Address address{.host = std::string(host)};
  const std::string_view port = colon == std::string_view::npos ? "" : text.substr(colon + 1);
  const auto [end, error] = std::from_chars(port.begin(), port.end(), address.port);
  const bool host_is_sound =
      !host.empty() && host.find_first_of(bracketed ? "/ []" : "/ []:") == std::string_view::npos;
  if (!host_is_sound || error != std::errc() || end != port.end()) {
    Reject("{} is not an address; write HOST:PORT, such as 127.0.0.1:8790", Quoted(text));
  }
  return address;
}

std::string Address::ToString() const {
  const bool is_ipv6 = host.find(':') != std::string::npos;
  return is_ipv6 ? fmt::format("[{}]:{}", host, port) : fmt::format("{}:{}", host, port);
}

bool Address::IsLoopback() const {
  if (in_addr ipv4{}; inet_pton(AF_INET, host.c_str(), &ipv4) == 1) {
    return ntohl(ipv4.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
  }
  if (in6_addr ipv6{}; inet_pton(AF_INET6, host.c_str(), &ipv6) == 1) {
    return IN6_IS_ADDR_LOOPBACK(&ipv6);
  }
  return host == "localhost";
}

}  // namespace edgewise::protocol
