#include "protocol/rpc.h"

#include "common/machine.h"
#include "protocol/api_codec.h"
#include "protocol/secrets.h"

namespace edgewise::protocol {
namespace {

// Marks a status as the coordinator's own. Tools expect the details to be a google.rpc.Status that
// repeats the code and the message; those are also the two fields of a JobError.
std::string DetailsOf(const Error& error) { return Encode(error).SerializeAsString(); }

}  // namespace

grpc::Status ToStatus(const Error& error) {
  return {static_cast<grpc::StatusCode>(Encode(error).code()), error.what(), DetailsOf(error)};
}

StoppableCall::StoppableCall(const Channel& channel, const std::stop_token& stop)
    : on_stop(stop, [this] { context.TryCancel(); }) {
  if (!channel.token.empty()) context.AddMetadata(kTokenKey, kTokenPrefix + channel.token);
}

void CheckCall(const grpc::Status& status, const Channel& channel) {
  if (status.ok()) return;
  if (v1::JobError details;
      details.ParseFromString(status.error_details()) && details.code() != 0) {
    throw Decode(details);
  }
  if (status.error_code() == grpc::UNAUTHENTICATED) {
    if (channel.own_port && FindOwnToken(*channel.own_port) != channel.token)
      throw NoAnswer(channel.peer + " has just started");
    Fail(ErrorCode::kUnauthenticated, "{} {}; pass the coordinator's with --token-file{}",
         channel.peer, channel.token.empty() ? "wants a token" : "refuses this token",
         channel.own_port ? ", or run as its user and with its XDG_STATE_HOME" : "");
  }
  // gRPC could not start a thread for the call. A local coordinator has no other callers to wait
  // out.
  if (status.error_code() == grpc::RESOURCE_EXHAUSTED && channel.is_local)
    Fail(ErrorCode::kResourceExhausted, "{} is out of memory or processes for another thread{}",
         channel.peer, DescribeUlimits());
  if (status.error_code() == grpc::RESOURCE_EXHAUSTED || status.error_code() == grpc::UNIMPLEMENTED)
    Fail(ErrorCode::kUnavailable, "{} cannot serve this call ({})", channel.peer,
         status.error_message());
  throw NoAnswer(
      fmt::format("no answer from {}; is it running, {}? ({})", channel.peer,
                  channel.has_tls ? "with TLS, and do the certificates fit" : "and without TLS",
                  status.error_message()));
}

}  // namespace edgewise::protocol
