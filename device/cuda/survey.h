// What CUDA finds on this machine.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/machine.h"
#include "device/device.h"

namespace edgewise::device {

struct CudaDevice {
  DeviceInfo info;
  int architecture = 0;                   // 90 for sm_90.
  std::optional<MissingDependency> lack;  // Why it cannot be used.
};

struct CudaSurvey {
  std::string runtime_version;      // Empty in a build without CUDA.
  std::string driver_version;       // The latest CUDA that it supports. Empty without a driver.
  std::vector<CudaDevice> devices;  // By index.
  std::optional<MissingDependency> lack;  // Set just if there are none.
};

// Leaves no context on any device.
CudaSurvey SurveyCuda();

}  // namespace edgewise::device
