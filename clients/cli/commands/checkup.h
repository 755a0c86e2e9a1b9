// What this machine has, and what it lacks.
#pragma once

#include <string>
#include <vector>

#include "device/cuda/survey.h"

namespace edgewise::cli {

struct Finding {
  std::string topic;
  std::string found;
  std::string remedy;  // Empty unless something is lacking.
};

struct Checkup {
  std::vector<Finding> findings;
  std::vector<device::CudaDevice> devices;
};

// Never throws for what it finds, and leaves no context on any device.
Checkup CheckThisMachine();

}  // namespace edgewise::cli
