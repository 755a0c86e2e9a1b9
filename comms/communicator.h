// How workers move bulk data among themselves.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "common/bytes.h"
#include "common/clock.h"
#include "common/ids.h"

namespace edgewise::comms {

// The error of a communicator that knows whom it was still waiting for.
class Unheard : public Error {
 public:
  Unheard(const std::string& message, std::vector<Rank> ranks)
      : Error(ErrorCode::kUnavailable, message), ranks_(std::move(ranks)) {}

  const std::vector<Rank>& ranks() const { return ranks_; }

 private:
  std::vector<Rank> ranks_;
};

// One member's end of a group, for one epoch. Buffers are in host memory, unless its maker says
// otherwise.
//
// All members call the collectives in the same order, with buffers of matching sizes. Messages
// between two ranks arrive in order. One thread calls at a time, but any thread may call Abort.
//
// A call that misses its deadline, loses a peer or is aborted throws, and so does every later one.
// By then it has let go of its buffers. The error may name a healthy peer: only the coordinator can
// tell who was lost.
class Communicator {
 public:
  virtual ~Communicator() = default;

  // What the others need in order to reach this member.
  virtual Bytes address() const = 0;
  // Takes the addresses of all members in the order of their ranks. Returns once all have answered.
  virtual void Connect(std::span<const Bytes> addresses, Instant deadline) = 0;
  // These two are known after Connect.
  virtual Rank rank() const = 0;
  virtual std::uint32_t size() const = 0;

  // May or may not wait for the receiver.
  virtual void Send(std::span<const std::byte> data, Rank to, Instant deadline) = 0;
  virtual void Receive(std::span<std::byte> data, Rank from, Instant deadline) = 0;

  virtual void Broadcast(std::span<std::byte> data, Rank root, Instant deadline) = 0;
  // Sums modulo 2^64, in place. On all but the root the words are left undefined.
  virtual void Reduce(std::span<std::uint64_t> words, Rank root, Instant deadline) = 0;
  virtual void AllReduce(std::span<std::uint64_t> words, Instant deadline) = 0;
  // Both are indexed by rank, this member's included.
  virtual void AllToAll(std::span<const std::span<const std::byte>> outgoing,
                        std::span<const std::span<std::byte>> incoming, Instant deadline) = 0;

  virtual void Abort() = 0;

  // Tells each rank its value, and returns those that they tell this one. For host memory only.
  template <typename T>
  std::vector<T> ExchangeValues(std::span<const T> said, Instant deadline) {
    std::vector<T> heard(said.size());
    std::vector<std::span<const std::byte>> outgoing;
    std::vector<std::span<std::byte>> incoming;
    for (std::size_t peer = 0; peer < said.size(); ++peer) {
      outgoing.push_back(std::as_bytes(said.subspan(peer, 1)));
      incoming.push_back(std::as_writable_bytes(std::span(&heard[peer], 1)));
    }
    AllToAll({outgoing.data(), said.size()}, {incoming.data(), said.size()}, deadline);
    return heard;
  }

 protected:
  void CheckAllToAll(std::span<const std::span<const std::byte>> outgoing,
                     std::span<const std::span<std::byte>> incoming) const {
    if (outgoing.size() != size() || incoming.size() != size() ||
        outgoing[Raw(rank())].size() != incoming[Raw(rank())].size()) {
      Fail(ErrorCode::kInternal, "all-to-all takes a matching buffer for each rank");
    }
  }
};

using CommunicatorFactory = std::function<std::unique_ptr<Communicator>()>;

}  // namespace edgewise::comms
