// Runs batches on a CUDA device, as many at once as it has room for.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <stop_token>
#include <vector>

#include "algorithms/lanes/cuda/search_memory.h"
#include "algorithms/vocabulary.h"

namespace edgewise::algorithms {

// A batch of a launch, and what became of it. One that fails adds nothing to the sums.
struct BatchOrder {
  Batch batch;
  EdgeId lost_edge = ~EdgeId{0};  // If it is an edge: one that rounding loses.
  std::uint32_t outgrown = 0;     // Not 0 if it has too many paths for a double.
};

// Where the teams of a launch get their batches.
struct Dispatch {
  DeviceSpan<BatchOrder> orders;
  DeviceSpan<std::uint32_t> next;  // One counter, from 0.
  device::PerTeam<std::uint32_t> current;
};

// A kernel whose teams take one batch after another, and search from it.
struct BatchKernel {
  device::Occupancy occupancy;
  // Takes what a team needs besides the search. It may be called again, for fewer teams.
  std::function<void(device::TeamMemory&)> equip;
  std::function<void(device::Teams, const Dispatch&, const SearchMemory&)> run;
};

// Returns the batches that were outgrown. The caller has its turn on the device.
std::vector<Batch> LaunchBatches(Gpu& gpu, const DeviceGraph& graph, std::uint32_t width,
                                 const BatchKernel& kernel, std::span<const Batch> batches,
                                 const std::stop_token& stop);

}  // namespace edgewise::algorithms
