// Runs a test's body on every rank of a group: as threads, or as processes.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "comms/communicator.h"

namespace edgewise::test {

struct Medium {
  std::string name;
  bool has_processes = false;
  std::function<std::unique_ptr<comms::Communicator>(std::uint32_t index)> new_communicator;
  std::function<std::string()> why_not;  // If set: why it cannot be had here, or nothing.
};

Medium Threads();
Medium SocketProcesses();
Medium UcxProcesses();

struct Peer {
  std::unique_ptr<comms::Communicator> comm;
  std::uint32_t index = 0;  // Its place in the list of addresses.
  std::function<void()> connect;
  Duration patience = std::chrono::minutes(2);  // Of that.
  std::function<void()> meet;              // Waits until all ranks have called it. For one use.
  std::function<void(int signal)> vanish;  // Has a process send itself SIGKILL or SIGSTOP.
};

// Far enough off that only a hang reaches it.
inline Instant Later() { return Clock::now() + std::chrono::minutes(2); }

// The communicators are not connected yet. They live until every body has returned, or its process
// has killed or stopped itself.
void RunUnconnected(const Medium& medium, std::uint32_t size,
                    const std::function<void(Peer&)>& body);

inline void RunGroup(const Medium& medium, std::uint32_t size,
                     const std::function<void(Peer&)>& body) {
  RunUnconnected(medium, size, [&](Peer& peer) {
    peer.connect();
    body(peer);
  });
}

}  // namespace edgewise::test
