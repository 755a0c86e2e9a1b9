// What a server is made of: its two services, and the guard in front of them.
#pragma once

#include <grpcpp/security/server_credentials.h>

#include <atomic>
#include <memory>
#include <string>

#include "coordinator/rpc/access.h"
#include "protocol/address.h"

namespace grpc {
class Service;
}

namespace edgewise::coordinator {

class Coordinator;

std::unique_ptr<grpc::Service> NewClientService(Coordinator& coordinator);
std::unique_ptr<grpc::Service> NewWorkerService(Coordinator& coordinator);

struct Gate {
  std::string token;  // Empty to ask for none.
  // Callers that cannot have found a new token yet are told to try again.
  std::atomic<bool> is_open = true;
};

// Refuses to leave an address open to other machines, unless told to. Keeps a reference to the
// gate.
std::shared_ptr<grpc::ServerCredentials> Guard(const protocol::Address& address,
                                               const Access& access, const Gate& gate);

}  // namespace edgewise::coordinator
