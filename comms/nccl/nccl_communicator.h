// Communicators between GPUs, over NCCL.
#pragma once

#include <memory>
#include <optional>

#include "comms/communicator.h"
#include "comms/group_options.h"
#include "comms/nccl/library.h"
#include "comms/nccl/nccl_family.h"
#include "device/cuda/gpu.h"

namespace edgewise::comms {

struct NcclSetup {
  Rank proposed{};  // The address of rank 0 is NCCL's unique id, and the others are empty.
  Group group{};
  std::optional<GroupOptions> options;
  std::shared_ptr<NcclFamily> family;
};

// Its buffers are in the memory of `gpu`. `host` is a communicator of the same members, which is
// connected first, and is aborted with this one. Both must outlive it.
//
// Before each transfer the ranks compare it over `host`. NCCL itself takes unequal counts or roots
// for undefined behaviour, and may wait for ever for a peer that is gone, with its kernel spinning.
std::unique_ptr<Communicator> NewNcclCommunicator(const NcclLibrary& library, device::Gpu& gpu,
                                                  Communicator& host, const NcclSetup& setup);

}  // namespace edgewise::comms
