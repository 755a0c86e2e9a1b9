// The two gRPC services. They translate, and leave all decisions to the coordinator.
#pragma once

#include <memory>

namespace grpc {
class Service;
}

namespace edgewise {

class Coordinator;

std::unique_ptr<grpc::Service> NewClientService(Coordinator& coordinator);
std::unique_ptr<grpc::Service> NewWorkerService(Coordinator& coordinator);

}  // namespace edgewise
