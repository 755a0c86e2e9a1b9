// All of a worker's communicators, for one epoch.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "comms/communicator.h"
#include "comms/group_options.h"

namespace edgewise::comms {

// Those of the named groups take buffers in the memory of the worker's device, and the host's takes
// small messages beside them. Threads are as for a Communicator.
class Groups {
 public:
  using NewCommunicator = std::function<std::unique_ptr<Communicator>(Group, Communicator& host)>;

  // Without `new_communicator`, the host's serves all groups too. That is for CPUs, where groups
  // have no options to differ in.
  explicit Groups(std::unique_ptr<Communicator> host, const NewCommunicator& new_communicator = {});

  Communicator& host() const { return *host_; }
  Communicator& operator[](Group group) const;

  // As for one Communicator. All must report the same rank.
  Bytes address() const;
  void Connect(std::span<const Bytes> addresses, Instant deadline) const;
  Rank rank() const { return host_->rank(); }
  std::uint32_t size() const { return host_->size(); }
  void Abort() const;

 private:
  std::vector<Communicator*> All() const;

  std::unique_ptr<Communicator> host_;
  std::vector<std::unique_ptr<Communicator>> own_;  // By group, or none.
};

struct GroupsSetup {
  Rank proposed{};
  CommsConfig config;
  // Tells the other members, for a communicator whose call cannot fail until they know.
  std::function<void(const std::string& reason)> announce_failure;
  GroupKey key;
};

using GroupsFactory = std::function<Groups(const GroupsSetup&)>;

}  // namespace edgewise::comms
