// What a server is made of: its two services, and the guard in front of them.
#pragma once

#include <grpcpp/security/server_credentials.h>

#include <memory>

#include "coordinator/rpc/access.h"
#include "protocol/address.h"

namespace grpc {
class Service;
}

namespace edgewise::coordinator {

class Coordinator;

std::unique_ptr<grpc::Service> NewClientService(Coordinator& coordinator);
std::unique_ptr<grpc::Service> NewWorkerService(Coordinator& coordinator);

// Refuses to leave an address open to other machines, unless told to.
std::shared_ptr<grpc::ServerCredentials> Guard(const protocol::Address& address,
                                               const Access& access);

}  // namespace edgewise::coordinator
