// The collectives, for any transport that can only pass messages between two ranks.
#pragma once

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
  virtual void Abort() = 0;
};

// Broadcast and reduce pass chunks along a chain of all ranks, each receiving one chunk while it
// sends the one before. So every link carries the data once, and all of them at the same time.
inline constexpr std::size_t kChunkBytes = std::size_t{256} << 10U;

std::unique_ptr<Communicator> NewPeerCommunicator(std::unique_ptr<Transport> transport);

}  // namespace edgewise::comms
