// Errors at the edge: from exceptions to gRPC statuses, and back.
#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/support/status.h>

#include <chrono>

#include "common/errors.h"
#include "protocol/channel.h"

namespace edgewise {

// A client pings at this interval, so that a frozen coordinator ends its calls instead of hanging
// them.
inline constexpr std::chrono::milliseconds kPingInterval = std::chrono::seconds(10);

grpc::Status ToStatus(const Error& error);

// Runs the body of a call on the server.
grpc::Status Serve(const auto& body) {
  try {
    body();
    return grpc::Status::OK;
  } catch (const std::exception&) {
    return ToStatus(CurrentError());
  }
}

// Throws unless the call went well. Tells the coordinator's own errors from a failure to reach it.
void CheckCall(const grpc::Status& status, const Channel& channel);

}  // namespace edgewise
