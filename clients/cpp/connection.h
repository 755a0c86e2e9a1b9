// The way to a coordinator, and back to it.
#pragma once

#include <functional>
#include <mutex>
#include <stop_token>

#include "common/clock.h"
#include "edgewise/error.h"
#include "protocol/channel.h"

namespace edgewise::client {

// Any thread may call.
class Connection {
 public:
  // To persist is for a call that is safe to repeat. If a coordinator that has answered before does
  // not, it is tried again, until it has been silent for the patience.
  enum class Tries : std::uint8_t { kOnce, kPersist };
  // It is told how to note that the coordinator has answered.
  using Attempt =
      std::function<void(const protocol::Channel&, const std::function<void()>& answered)>;

  Connection(protocol::Dialer dial, Duration patience, std::function<void(const Error&)> on_retry);

  void Make(Tries tries, const std::stop_token& stop, const Attempt& call) const;

  bool has_answered() const;

 private:
  void Once(const Attempt& call) const;

  const protocol::Dialer dial_;
  const Duration patience_;
  const std::function<void(const Error&)> on_retry_;
  mutable std::mutex mutex_;
  mutable protocol::Channel channel_;  // Empty after it has failed.
  mutable bool has_answered_ = false;
};

}  // namespace edgewise::client
