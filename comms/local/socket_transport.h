// Communicators between the processes of one user on one machine.
#pragma once

#include <memory>

#include "comms/communicator.h"

namespace edgewise::comms {

// Over Unix sockets without files. Unlike a port on loopback, they tell who is at the other end,
// and any other user is hung up on.
std::unique_ptr<Communicator> NewSocketCommunicator();

}  // namespace edgewise::comms
