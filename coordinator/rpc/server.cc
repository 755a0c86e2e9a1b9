#include "coordinator/rpc/server.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include "common/errors.h"
#include "coordinator/rpc/services.h"
#include "protocol/rpc.h"

namespace edgewise::coordinator {
namespace {

constexpr auto kGracePeriod = std::chrono::seconds(1);
constexpr const char* kPublicService = "edgewise.v1.Edgewise";

}  // namespace

struct CoordinatorServer::Parts {
  std::unique_ptr<grpc::Service> clients;
  std::unique_ptr<grpc::Service> workers;
  std::unique_ptr<grpc::Server> server;
};

CoordinatorServer::CoordinatorServer(Coordinator& coordinator, const Listeners& listeners)
    : coordinator_(coordinator),
      address_(listeners.address),
      parts_(new Parts{NewClientService(coordinator), NewWorkerService(coordinator)}) {
  if (address_) {
    grpc::EnableDefaultHealthCheckService(true);
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  }
  grpc::ServerBuilder builder;
  builder.RegisterService(parts_->clients.get()).RegisterService(parts_->workers.get());
  // Else a second coordinator would share the port, and get half of the calls.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
                             static_cast<int>(protocol::kPingInterval.count() / 2));

  int port = 0;
  if (address_) {
    builder.AddListeningPort(address_->ToString(), Guard(*address_, listeners.access), &port);
    builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS,
                               static_cast<int>(protocol::kPingInterval.count()));
    builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS,
                               static_cast<int>(protocol::kPingPatience.count()));
    builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  }
  if (!listeners.socket_path.empty())
    builder.AddListeningPort("unix:" + listeners.socket_path, grpc::InsecureServerCredentials());
  parts_->server = builder.BuildAndStart();
  if (!parts_->server) {
    Fail(ErrorCode::kUnavailable,
         "cannot listen on {}: it is in use, or is no address of this machine",
         address_ ? address_->ToString() : listeners.socket_path);
  }
  if (address_) {
    address_->port = static_cast<std::uint16_t>(port);
    parts_->server->GetHealthCheckService()->SetServingStatus(kPublicService, true);
  }
}

CoordinatorServer::~CoordinatorServer() {
  coordinator_.Stop();
  parts_->server->Shutdown(std::chrono::system_clock::now() + kGracePeriod);
}

}  // namespace edgewise::coordinator
