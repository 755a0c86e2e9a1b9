#include "coordinator/admission.h"

#include "common/cores.h"
#include "common/errors.h"
#include "common/text.h"
#include "device/device.h"

namespace edgewise::coordinator {
namespace {

constexpr int kMaxGangSize = 1024;

}  // namespace

std::string FreeName(const protocol::Hello& hello, const NameIsTaken& is_taken) {
  for (std::uint64_t number = hello.first_number;; ++number) {
    std::string name = fmt::format("{}-{}-{}", hello.host, hello.device, number);
    if (!is_taken(name)) return name;
  }
}

void CheckWelcome(const protocol::Hello& hello, const std::string& version,
                  const protocol::Hello* other, const NameIsTaken& is_taken) {
  if (hello.version != version) {
    Reject("the worker is of version {}, but the coordinator is of {}; run one version everywhere",
           Quoted(hello.version), Quoted(version));
  }
  CheckName("host", hello.host);
  CheckName("device", hello.device);
  CheckName("worker", hello.name);
  if (!hello.pci_address.empty()) CheckName("device", hello.pci_address);
  if (hello.threads < 1 || hello.threads > kMaxThreads)
    Reject("a worker cannot have {} threads", hello.threads);
  if (hello.gang_size < 1 || hello.gang_size > kMaxGangSize)
    Reject("a worker cannot run {} tasks together", hello.gang_size);
  if (is_taken(hello.name)) {
    Fail(ErrorCode::kAlreadyExists, "a worker named {} is already live; choose another --name",
         Quoted(hello.name));
  }
  if (other != nullptr && device::DeviceKind(hello.device) != device::DeviceKind(other->device)) {
    Reject("the worker has the device {}, but this cluster runs on {}, and kinds cannot mix",
           Quoted(hello.device), device::DeviceKind(other->device));
  }
  if (other != nullptr && hello.nccl_version != other->nccl_version) {
    Reject(
        "the worker has NCCL {}, but this cluster runs on NCCL {}; install that version, or set "
        "EDGEWISE_NCCL_LIBRARY to its libnccl.so.2",
        Printable(hello.nccl_version), Printable(other->nccl_version));
  }
}

bool RanksBefore(const protocol::Hello& a, const protocol::Hello& b) {
  if (a.host != b.host) return NaturalLess(a.host, b.host);
  // Each process numbers its devices as it likes, so the number counts only if there is no address.
  if (a.pci_address != b.pci_address) return a.pci_address < b.pci_address;
  if (a.pci_address.empty() && a.device != b.device) return NaturalLess(a.device, b.device);
  return NaturalLess(a.name, b.name);
}

}  // namespace edgewise::coordinator
