// A transport whose messages nobody else can read, change, repeat or make up.
#pragma once

#include <memory>

#include "comms/peer_communicator.h"

namespace edgewise::comms {

// With AES-256-GCM. A secret must serve one group only, since each counts its nonces from 0.
std::unique_ptr<Transport> Seal(std::unique_ptr<Transport> inner, const Bytes& secret);

}  // namespace edgewise::comms
