// Serves a coordinator over gRPC: the public API with reflection and health, and the worker
// protocol.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "coordinator/coordinator.h"
#include "coordinator/rpc/access.h"
#include "protocol/address.h"
#include "protocol/channel.h"

namespace edgewise::coordinator {

struct Listeners {
  std::optional<protocol::Address> address;  // Port 0 picks a free one.
  Access access;                             // At that address.
  std::string socket_path;
};

class CoordinatorServer {
 public:
  // Is serving when it returns.
  CoordinatorServer(Coordinator& coordinator, const Listeners& listeners);
  // Stops the coordinator, so that clients and workers hear why their calls end.
  ~CoordinatorServer();

  // With the port that was picked.
  const std::optional<protocol::Address>& address() const { return address_; }

  // That callers need at that address, if any.
  const std::string& token() const;
  // Where it lies, if the server has made it.
  const std::string& own_token_path() const { return own_token_path_; }

 private:
  struct Parts;

  void PublishToken();

  Coordinator& coordinator_;
  std::optional<protocol::Address> address_;
  std::string own_token_path_;
  std::unique_ptr<Parts> parts_;
};

}  // namespace edgewise::coordinator
