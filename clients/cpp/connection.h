// What a Client holds.
#pragma once

#include "edgewise/client.h"
#include "protocol/channel.h"

namespace edgewise {

struct Client::Connection {
  Channel channel;
  std::shared_ptr<const void> server;  // Keeps alive a server that is in this process.
};

}  // namespace edgewise
