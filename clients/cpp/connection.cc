#include "clients/cpp/connection.h"

#include <optional>
#include <utility>

#include "common/errors.h"
#include "common/timing.h"
#include "protocol/no_answer.h"

namespace edgewise::client {

Connection::Connection(protocol::Dialer dial, Duration patience,
                       std::function<void(const Error&)> on_retry)
    : dial_(std::move(dial)),
      patience_(patience),
      on_retry_(std::move(on_retry)),
      channel_(dial_()) {}

bool Connection::has_answered() const {
  const std::scoped_lock lock(mutex_);
  return has_answered_;
}

void Connection::Once(const Attempt& call) const {
  std::unique_lock lock(mutex_);
  try {
    if (!channel_.grpc) channel_ = dial_();
  } catch (const Error& error) {
    throw protocol::NoAnswer(error.what());  // The address file may be gone for a while.
  }
  const protocol::Channel channel = channel_;
  lock.unlock();
  const auto answered = [this] {
    const std::scoped_lock noting(mutex_);
    has_answered_ = true;
  };
  try {
    call(channel, answered);
    answered();
  } catch (const protocol::NoAnswer&) {
    lock.lock();
    if (channel_.grpc == channel.grpc) channel_ = {};
    throw;
  }
}

void Connection::Make(Tries tries, const std::stop_token& stop, const Attempt& call) const {
  std::optional<Backoff> backoff;
  while (true) {
    try {
      return Once([&](const protocol::Channel& channel, const auto& answered) {
        call(channel, [&] {
          answered();
          backoff.reset();
        });
      });
    } catch (const protocol::NoAnswer& error) {
      const bool is_new = !backoff;
      if (is_new) backoff.emplace(patience_);
      const bool goes_on = tries == Tries::kPersist && has_answered() && backoff->Wait(stop);
      CheckNotStopped(stop);
      if (!goes_on) throw;
      if (is_new && on_retry_) on_retry_(error);
    }
  }
}

}  // namespace edgewise::client
