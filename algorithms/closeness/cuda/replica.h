// Closeness on a graph in the memory of a CUDA device.
#pragma once

#include <memory>

#include "algorithms/closeness/prepared.h"
#include "algorithms/vocabulary.h"
#include "device/cuda/gpu.h"

namespace edgewise::algorithms::closeness {

// All that a worker needs, in one buffer on the device.
Buffer BuildOnGpu(Gpu& gpu, const Preparation& preparation);

// Uses the buffer in place.
std::unique_ptr<Replica> OpenOnGpu(Gpu& gpu, const Buffer& built);

}  // namespace edgewise::algorithms::closeness
