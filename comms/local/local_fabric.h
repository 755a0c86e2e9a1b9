// Communicators between the threads of one process.
#pragma once

#include <memory>

#include "comms/peer_communicator.h"

namespace edgewise::comms {

// Transports of one fabric can reach each other. Copies are the same fabric.
class LocalFabric {
 public:
  struct State;

  LocalFabric();

  std::unique_ptr<Transport> NewTransport() const;
  std::unique_ptr<Communicator> operator()() const { return NewPeerCommunicator(NewTransport()); }

 private:
  std::shared_ptr<State> state_;
};

}  // namespace edgewise::comms
