// Errors at the edge: from exceptions to gRPC statuses, and back.
#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>
#include <grpcpp/support/status.h>

#include <chrono>
#include <functional>
#include <stop_token>

#include "common/errors.h"
#include "protocol/channel.h"
#include "protocol/no_answer.h"

namespace edgewise::protocol {

// Both ends ping, so that one that is frozen or cut off ends its calls instead of hanging them.
inline constexpr std::chrono::milliseconds kPingInterval = std::chrono::seconds(10);
inline constexpr std::chrono::milliseconds kPingPatience = std::chrono::seconds(20);

inline constexpr const char* kTokenKey = "authorization";

using OnStop = std::stop_callback<std::function<void()>>;

// A call with the channel's token, which is cancelled when a stop is requested.
struct StoppableCall {
  StoppableCall(const Channel& channel, const std::stop_token& stop);

  grpc::ClientContext context;
  OnStop on_stop;
};

grpc::Status ToStatus(const Error& error);

// Runs the body of a call on the server.
grpc::Status Serve(const auto& body) {
  try {
    body();
    return grpc::Status::OK;
  } catch (const NoAnswer& error) {
    return {grpc::UNAVAILABLE, error.what()};  // So the caller tries again.
  } catch (const std::exception&) {
    return ToStatus(CurrentError());
  }
}

// Throws unless the call went well. That is NoAnswer if the coordinator was not reached.
void CheckCall(const grpc::Status& status, const Channel& channel);

}  // namespace edgewise::protocol
