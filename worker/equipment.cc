#include "worker/equipment.h"

#include "algorithms/self_test.h"
#include "common/errors.h"
#include "common/features.h"
#include "comms/local/local_fabric.h"
#include "comms/local/lone_communicator.h"
#include "comms/nccl/nccl_communicator.h"

namespace edgewise::worker {
namespace {

// NCCL is slow to start, and a transfer has to wait for the kernel that is running.
constexpr Duration kPatienceWithGpus = std::chrono::minutes(10);

std::shared_ptr<device::Device> OpenProven(const device::DeviceInfo& info,
                                           std::uint64_t memory_limit) {
  try {
    std::shared_ptr<device::Device> device = device::OpenDevice(info, memory_limit);
    algorithms::SelfTest(*device);
    return device;
  } catch (const std::exception&) {
    Fail(ErrorCode::kUnavailable,
         "{} failed its self-test: {}; check it with nvidia-smi, or choose another --device",
         device::Describe(info), CurrentError().what());
  }
}

}  // namespace

device::DeviceChoice ChooseDevicesForPeers(std::string_view request) {
  device::DeviceChoice choice = device::ChooseDevices(request);
  const std::optional<MissingDependency> lack =
      choice.is_cuda() ? comms::LoadNccl().lack : std::nullopt;
  if (!lack) return choice;
  if (request != "auto") device::RefuseDevice(request, *lack);
  return {{device::DeviceInfo()}, lack->what};
}

Equipment EquipCpu(std::uint64_t memory_limit, const KeyedFactory& new_communicator) {
  const auto new_groups = [=](const comms::GroupsSetup& setup) {
    return comms::Groups(new_communicator(setup.key));
  };
  return {.device = device::OpenCpu(),
          .new_groups = new_groups,
          .budget = NewMemoryBudget(memory_limit)};
}

Equipment EquipAlone(const device::DeviceInfo& device, std::uint64_t memory_limit) {
  if (!device.cuda_index) return EquipCpu(memory_limit, WithoutKey(comms::LocalFabric()));
  const std::shared_ptr<device::Device> gpu = OpenProven(device, memory_limit);
  return {gpu, [gpu](const comms::GroupsSetup&) {
            return comms::Groups(comms::LocalFabric()(), [&](comms::Group, comms::Communicator&) {
              return comms::NewLoneCommunicator(*gpu);
            });
          }};
}

Equipment EquipForPeers(const device::DeviceInfo& device, std::uint64_t memory_limit,
                        const KeyedFactory& new_host,
                        [[maybe_unused]] const comms::AbortLimit& abort_limit) {
  if (!device.cuda_index) return EquipCpu(memory_limit, new_host);

  const comms::NcclLibrary nccl = comms::LoadNccl();
  if constexpr (kWithNccl) {
    if (!nccl.lack) {
      const std::shared_ptr<device::Device> gpu = OpenProven(device, memory_limit);
      const auto new_groups = [=](const comms::GroupsSetup& setup) {
        const auto family = std::make_shared<comms::NcclFamily>(
            comms::NcclFamily{setup.announce_failure, abort_limit});
        return comms::Groups(new_host(setup.key), [&](comms::Group group,
                                                      comms::Communicator& host) {
          return comms::NewNcclCommunicator(nccl, *device::AsGpu(*gpu), host,
                                            {setup.proposed, group, setup.config[group], family});
        });
      };
      return {.device = gpu,
              .new_groups = new_groups,
              .extra_patience = kPatienceWithGpus,
              .nccl_version = nccl.version};
    }
  }
  device::RefuseDevice(device.name(), *nccl.lack);
}

}  // namespace edgewise::worker
