#include "protocol/rpc.h"

#include <grpc/support/log.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <cstdlib>

#include "protocol/api_codec.h"

namespace edgewise {
namespace {

constexpr int kPingPatienceMs = 20'000;
constexpr int kFirstRetryMs = 100;
constexpr int kSlowestRetryMs = 2'000;

// Marks a status as the coordinator's own. Tools expect the details to be a google.rpc.Status that
// repeats the code and the message; those are also the two fields of a JobError.
std::string DetailsOf(const Error& error) { return Encode(error).SerializeAsString(); }

std::shared_ptr<grpc::Channel> Open(const std::string& target, grpc::ChannelArguments arguments) {
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, kFirstRetryMs);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, kSlowestRetryMs);
  // Else http_proxy, which is set for the web, would divert the cluster's traffic.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  return grpc::CreateCustomChannel(target, grpc::InsecureChannelCredentials(), arguments);
}

}  // namespace

Channel OpenChannel(const Address& address) {
  if (address.port == 0) Reject("{} has no port to connect to", address.ToString());
  grpc::ChannelArguments pings;
  pings.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, static_cast<int>(kPingInterval.count()));
  pings.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kPingPatienceMs);
  pings.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  return {Open("dns:///" + address.ToString(), pings), "the coordinator at " + address.ToString()};
}

// No pings: a local coordinator that was suspended at the terminal will be back.
Channel OpenSocketChannel(const std::string& path) {
  return {Open("unix:" + path, {}), "the local coordinator"};
}

void QuietenGrpc() {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): called before there are threads
  if (std::getenv("GRPC_VERBOSITY") == nullptr) gpr_set_log_function([](gpr_log_func_args*) {});
}

grpc::Status ToStatus(const Error& error) {
  return {static_cast<grpc::StatusCode>(Encode(error).code()), error.what(), DetailsOf(error)};
}

void CheckCall(const grpc::Status& status, const Channel& channel) {
  if (status.ok()) return;
  if (v1::JobError details;
      details.ParseFromString(status.error_details()) && details.code() != 0) {
    throw Decode(details);
  }
  Fail(ErrorCode::kUnavailable, "no answer from {}; is it running? ({})", channel.peer,
       status.error_message());
}

}  // namespace edgewise
