// Closures on a CUDA device: a team closes one edge after another, for all lanes of a batch.
#pragma once

#include <cstdint>
#include <memory>

#include "algorithms/travel/cuda/question.h"

namespace edgewise::algorithms::vitality {

// For each radius, the sums are the added distances of all edges, and then what they cut off.
struct Closing {
  DeviceSpan<std::uint8_t> is_asked;  // By edge.
  Bound widest;  // Of the radii.
  double per_length = 1;                    // What a detour is multiplied by.
};

// The graph must have rows, and no negligible length.
std::unique_ptr<TaskRunner> NewRunnerOnGpu(const travel::GpuQuestion& question, Closing closing);

}  // namespace edgewise::algorithms::vitality
