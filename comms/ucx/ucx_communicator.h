// Communicators between processes, over UCX.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "comms/communicator.h"
#include "comms/group_options.h"

namespace edgewise::comms {

// Listens on these interfaces, and on no other. It hears only those who have the key.
//
// Each is a rail with a UCX worker of its own. UCX's own rails over TCP pair two hosts' interfaces
// in the order that each kernel lists them, and when those differ, all traffic ends up on one link.
std::unique_ptr<Communicator> NewUcxCommunicator(const std::vector<std::string>& interfaces,
                                                 const GroupKey& key);

std::string UcxVersion();

// On being loaded, UCX takes SIGHUP to mean "log more". A program calls this to get the signal
// back.
void RestoreHangUpSignal();

}  // namespace edgewise::comms
