// A group of one, in the memory of any device. With it, a job on one GPU needs no NCCL.
#pragma once

#include <memory>

#include "comms/communicator.h"
#include "device/device.h"

namespace edgewise::comms {

// Keeps a reference to the device.
std::unique_ptr<Communicator> NewLoneCommunicator(device::Device& device);

}  // namespace edgewise::comms
