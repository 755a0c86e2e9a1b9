// Connections to a coordinator, for those who only pass them on and need not see gRPC.
#pragma once

#include <memory>
#include <string>

#include "protocol/address.h"

namespace grpc {
class Channel;
}

namespace edgewise {

struct Channel {
  std::shared_ptr<grpc::Channel> grpc;
  std::string peer;  // For messages: "the coordinator at HOST:PORT".
};

// Neither connects before the first call.
Channel OpenChannel(const Address& address);
Channel OpenSocketChannel(const std::string& path);

// gRPC logs what edgewise reports in better words. A program calls this to keep those lines off
// standard error, unless GRPC_VERBOSITY asks for them.
void QuietenGrpc();

}  // namespace edgewise
