// What a worker works with: a device, and a way to reach its peers.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "common/allocations.h"
#include "comms/groups.h"
#include "comms/nccl/nccl_family.h"
#include "device/choice.h"

namespace edgewise::worker {

struct Equipment {
  std::shared_ptr<device::Device> device;
  comms::GroupsFactory new_groups;
  // How much longer than on a CPU it may take to connect, or to get to a transfer.
  Duration extra_patience{};
  // Counts what tasks allocate. A GPU counts its own memory, and has none.
  std::shared_ptr<Steward> budget;
  std::string nccl_version;  // Empty if it uses none.
};

// As ChooseDevices, but minding that GPUs reach each other only with NCCL.
device::DeviceChoice ChooseDevicesForPeers(std::string_view request);

inline device::DeviceChoice ChooseDevicesFor(std::int64_t workers, std::string_view request) {
  return workers > 1 ? ChooseDevicesForPeers(request) : device::ChooseDevices(request);
}

using KeyedFactory = std::function<std::unique_ptr<comms::Communicator>(const comms::GroupKey&)>;

// For communicators that no stranger can reach.
inline KeyedFactory WithoutKey(const comms::CommunicatorFactory& new_communicator) {
  return [=](const comms::GroupKey& /*key*/) { return new_communicator(); };
}

Equipment EquipCpu(std::uint64_t memory_limit, const KeyedFactory& new_communicator);

// In these two a GPU first has to prove itself, and they throw if it does not.

// For the only worker of its cluster. It opens no port.
Equipment EquipAlone(const device::DeviceInfo& device, std::uint64_t memory_limit);
// `new_host` is for what is in host memory.
Equipment EquipForPeers(const device::DeviceInfo& device, std::uint64_t memory_limit,
                        const KeyedFactory& new_host, const comms::AbortLimit& abort_limit);

}  // namespace edgewise::worker
