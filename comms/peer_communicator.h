// The collectives, for any transport that can only pass messages between two ranks.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "comms/communicator.h"

namespace edgewise::comms {

// Messages between ranks. Deadlines, failures and threads are as for Communicator.
class Transport {
 public:
  struct Outgoing {
    Rank to;
    std::span<const std::byte> data;
  };
  struct Incoming {
    Rank from;
    std::span<std::byte> data;
  };

  virtual ~Transport() = default;

  virtual Bytes address() const = 0;
  virtual void Open(std::span<const Bytes> addresses, Rank own) = 0;
  // Starts all of these, and returns when all are done. A message of another size is an error.
  virtual void Exchange(std::span<const Outgoing> sends, std::span<const Incoming> receives,
                        Instant deadline) = 0;
  // All members have been heard, so no more connections are needed.
  virtual void StopListening() {}

  virtual void Abort() = 0;
};

// Broadcast and reduce pass chunks along a chain of all ranks, each receiving one chunk while it
// sends the one before. So every link carries the data once, and all of them at the same time.
inline constexpr std::size_t kChunkBytes = std::size_t{256} << 10U;

// A buffer cut into chunks. The last is never full, even if that leaves it empty, so ranks that
// disagree on the size always disagree on some chunk.
template <typename T, std::size_t kBytes = kChunkBytes>
class Chunks {
 public:
  static constexpr std::size_t kLength = kBytes / sizeof(T);

  explicit Chunks(std::span<T> all) : all_(all) {}

  std::size_t size() const { return all_.size() / kLength + 1; }
  std::span<T> operator[](std::size_t i) const {
    return all_.subspan(i * kLength, std::min(kLength, all_.size() - i * kLength));
  }

 private:
  std::span<T> all_;
};

std::unique_ptr<Communicator> NewPeerCommunicator(std::unique_ptr<Transport> transport);

}  // namespace edgewise::comms
