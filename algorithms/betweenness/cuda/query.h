// Betweenness on a graph in the memory of a CUDA device.
#pragma once

#include <memory>

#include "algorithms/algorithm.h"
#include "algorithms/betweenness/prepared.h"
#include "algorithms/vocabulary.h"
#include "device/cuda/gpu.h"

namespace edgewise::algorithms::betweenness {

std::unique_ptr<Query> QueryOnGpu(Gpu& gpu, Preparation preparation);

}  // namespace edgewise::algorithms::betweenness
