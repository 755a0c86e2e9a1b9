// What a worker works with: a device, and a way to reach its peers.
#pragma once

#include <memory>
#include <string_view>

#include "comms/groups.h"
#include "device/choice.h"

namespace edgewise::worker {

struct Equipment {
  std::shared_ptr<device::Device> device;
  comms::GroupsFactory new_groups;
  // How much longer than on a CPU it may take to connect, or to get to a transfer.
  Duration extra_patience{};
};

// As ChooseDevices, but minding that GPUs reach each other only with NCCL.
device::DeviceChoice ChooseDevicesForPeers(std::string_view request);

Equipment EquipCpu(const comms::CommunicatorFactory& new_communicator);

// In these two a GPU first has to prove itself, and they throw if it does not.

// For the only worker of its cluster. It opens no port.
Equipment EquipAlone(const device::DeviceInfo& device, std::uint64_t memory_limit);
// `new_host` is for what is in host memory.
Equipment EquipForPeers(const device::DeviceInfo& device, std::uint64_t memory_limit,
                        const comms::CommunicatorFactory& new_host);

}  // namespace edgewise::worker
