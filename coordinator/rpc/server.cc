#include "coordinator/rpc/server.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <unistd.h>

#include <filesystem>

#include "common/atomic_file.h"
#include "common/errors.h"
#include "common/machine.h"
#include "coordinator/rpc/services.h"
#include "protocol/rpc.h"
#include "protocol/secrets.h"

namespace edgewise::coordinator {
namespace {

constexpr auto kGracePeriod = std::chrono::seconds(1);
constexpr const char* kPublicService = "edgewise.v1.Edgewise";

}  // namespace

struct CoordinatorServer::Parts {
  std::unique_ptr<grpc::Service> clients;
  std::unique_ptr<grpc::Service> workers;
  Gate gate;
  std::unique_ptr<grpc::Server> server;
};

CoordinatorServer::CoordinatorServer(Coordinator& coordinator, const Listeners& listeners)
    : coordinator_(coordinator),
      address_(listeners.address),
      parts_(new Parts{NewClientService(coordinator), NewWorkerService(coordinator)}) {
  protocol::KeepGrpcUpIfLimited();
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
    const Access& access = listeners.access;
    parts_->gate.token =
        access.names_nobody() ? protocol::RandomToken() : protocol::ReadToken(access.token_file);
    parts_->gate.is_open = !access.names_nobody();
    builder.AddListeningPort(address_->ToString(), Guard(*address_, access, parts_->gate), &port);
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
    if (listeners.access.names_nobody()) PublishToken();
  }
}

// Only once the port is this server's, or it might take the place of another's token.
void CoordinatorServer::PublishToken() {
  namespace fs = std::filesystem;
  const fs::path path = protocol::OwnTokenPath(address_->port);
  try {
    MakePrivateFolder(path.parent_path());
    fs::permissions(path.parent_path(), fs::perms::owner_all);
    AtomicFile file(path);
    file.Write(token() + '\n');
    file.Commit();
    fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
  } catch (const std::exception&) {
    const Error error = CurrentError();
    Fail(error.code(),
         "there is no place for a token: {}; set XDG_STATE_HOME, or pass --token-file",
         error.what());
  }
  own_token_path_ = path;
  parts_->gate.is_open = true;
}

const std::string& CoordinatorServer::token() const { return parts_->gate.token; }

CoordinatorServer::~CoordinatorServer() {
  coordinator_.Stop();
  if (!own_token_path_.empty()) {
    parts_->gate.is_open = false;
    unlink(own_token_path_.c_str());
  }
  parts_->server->Shutdown(std::chrono::system_clock::now() + kGracePeriod);
}

}  // namespace edgewise::coordinator
