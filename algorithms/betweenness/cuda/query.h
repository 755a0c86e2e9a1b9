// Betweenness on a graph in the memory of a CUDA device.
#pragma once

#include <memory>

#include "algorithms/algorithm.h"
#include "algorithms/betweenness/prepared.h"
#include "device/cuda/gpu.h"

namespace edgewise::betweenness {

std::unique_ptr<Query> QueryOnGpu(Gpu& gpu, Preparation preparation);

}  // namespace edgewise::betweenness
