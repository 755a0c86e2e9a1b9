#include "clients/cli/commands/checkup.h"

#include <fmt/ranges.h>

#include "algorithms/lanes/instruction_sets.h"
#include "common/cores.h"
#include "common/digest.h"
#include "common/errors.h"
#include "common/text.h"
#include "comms/nccl/library.h"
#include "comms/ucx/interfaces.h"
#include "comms/ucx/ucx_communicator.h"
#include "worker/equipment.h"

namespace edgewise::cli {
namespace {

Finding Lacking(const std::string& topic, const MissingDependency& lack) {
  return {topic, lack.what, lack.remedy};
}

Finding CheckCpu() {
  const algorithms::InstructionSets sets = algorithms::UsableInstructionSets();
  return {"cpu",
          fmt::format("{} and {}; {}", Counted(UsableCores(), "usable core"),
                      ByteSize(UsableMemory()), fmt::join(sets.names, ", ")),
          sets.are_wide ? ""
                        : "betweenness is slower without AVX2; on a virtual machine, pass the "
                          "host's CPU features through"};
}

void CheckCuda(const device::CudaSurvey& cuda, std::vector<Finding>& findings) {
  if (cuda.runtime_version.empty()) return findings.push_back(Lacking("cuda", *cuda.lack));
  findings.push_back({"cuda", "built with CUDA " + cuda.runtime_version});
  if (!cuda.driver_version.empty())
    findings.push_back({"driver", "supports CUDA " + cuda.driver_version});
  if (cuda.lack)
    findings.push_back(Lacking(cuda.driver_version.empty() ? "driver" : "devices", *cuda.lack));
  for (const device::CudaDevice& device : cuda.devices) {
    findings.push_back(
        device.lack
            ? Lacking(device.info.name(), *device.lack)
            : Finding{device.info.name(),
                      fmt::format("{} at {}, sm_{}, {}", device.info.model, device.info.pci_address,
                                  device.architecture, ByteSize(device.info.memory_bytes))});
  }
}

Finding CheckNccl() {
  const comms::NcclLibrary nccl = comms::LoadNccl();
  if (nccl.lack) return Lacking("nccl", *nccl.lack);
  return {"nccl", fmt::format("{} from {}", nccl.version, nccl.path)};
}

Finding CheckUcx() {
  try {
    comms::NewUcxCommunicator({"lo"}, {RandomBytes(32)});
    return {"ucx", comms::UcxVersion()};
  } catch (const std::exception&) {
    return {"ucx", fmt::format("{}, but {}", comms::UcxVersion(), CurrentError().what()),
            "bring the interface lo up, and check the variables that start with UCX_"};
  }
}

Finding CheckInterfaces() {
  try {
    std::vector<std::string> texts;
    bool leads_out = false;
    for (const auto& [name, addresses] : comms::ListInterfaces()) {
      texts.push_back(
          fmt::format("{} ({})", name,
                      addresses.empty() ? "RDMA" : fmt::to_string(fmt::join(addresses, ", "))));
      leads_out |= name != "lo";
    }
    return {"interfaces", texts.empty() ? "none is up" : fmt::to_string(fmt::join(texts, ", ")),
            leads_out ? "" : "for workers on other hosts, bring up an interface besides lo"};
  } catch (const std::exception&) {
    return {"interfaces", CurrentError().what(), "let this process use netlink sockets"};
  }
}

}  // namespace

Checkup CheckThisMachine() {
  const device::CudaSurvey cuda = device::SurveyCuda();
  std::vector<Finding> findings = {CheckCpu()};
  CheckCuda(cuda, findings);
  const device::DeviceChoice choice = worker::ChooseDevicesForPeers("auto");
  findings.insert(
      findings.end(),
      {CheckNccl(),
       CheckUcx(),
       CheckInterfaces(),
       {"auto", fmt::format("a worker takes {}: {}", choice.devices.front().name(), choice.reason)},
       {"local", "a local run takes cpu: " + device::WhyLocalAutoTakesCpu(choice)}});
  return {findings, cuda.devices};
}

}  // namespace edgewise::cli
