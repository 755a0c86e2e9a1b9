// NCCL is loaded at run time: it is hundreds of megabytes, which a machine without GPUs can spare.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "common/machine.h"

namespace edgewise::comms {

struct NcclApi;

struct NcclLibrary {
  std::shared_ptr<const NcclApi> api;
  std::string version;
  std::string path;
  std::optional<MissingDependency> lack;  // Set just if there is no API.
};

// From the file that EDGEWISE_NCCL_LIBRARY names, or else the libnccl.so.2 of NVIDIA's wheel beside
// ours, or of the system. It stays loaded.
NcclLibrary LoadNccl();

}  // namespace edgewise::comms
