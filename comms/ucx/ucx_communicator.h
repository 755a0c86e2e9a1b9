// Communicators between processes, over UCX.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "comms/communicator.h"

namespace edgewise::comms {

// Listens on these interfaces, and on no other. The traffic is not encrypted.
//
// Each is a rail with a UCX worker of its own. UCX's own rails over TCP pair two hosts' interfaces
// in the order that each kernel lists them, and when those differ, all traffic ends up on one link.
std::unique_ptr<Communicator> NewUcxCommunicator(const std::vector<std::string>& interfaces);

std::string UcxVersion();

// On being loaded, UCX takes SIGHUP to mean "log more". A program calls this to get the signal
// back.
void RestoreHangUpSignal();

}  // namespace edgewise::comms
