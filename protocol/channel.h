// Connections to a coordinator, for those who only pass them on and need not see gRPC.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "edgewise/client.h"
#include "protocol/address.h"

namespace grpc {
class Channel;
}

namespace edgewise::protocol {

// It does not connect before the first call.
struct Channel {
  std::shared_ptr<grpc::Channel> grpc;
  std::string peer;  // For messages: "the coordinator at HOST:PORT".
  std::string token;
  bool has_tls = false;
  std::optional<std::uint16_t> own_port;  // If the token was not given, but looked for under this.
  bool is_local = false;                  // It leads to the coordinator of a local cluster.
};

// Opens a new channel each time, since a coordinator may come back at another address.
using Dialer = std::function<Channel()>;

// The address, or else what the options' address file holds just now.
Address AddressOf(const std::string& address, const ClientOptions& options);

// Reads and checks the token and the certificates at once.
Dialer NewDialer(const std::string& address, const ClientOptions& options);

Channel OpenSocketChannel(const std::string& path);

// Call it before a channel or a server is made. Under a ulimit gRPC may lack one of its threads
// without a word, and would wait for that one as it shuts down. So there it never does.
void KeepGrpcUpIfLimited();

// gRPC logs what edgewise reports in better words. A program calls this to keep those lines off
// standard error, unless GRPC_VERBOSITY asks for them, and to turn off its debugging of locks.
void QuietenGrpc();

}  // namespace edgewise::protocol
