// Runs batches on a CUDA device, as many at once as it takes to fill it.
#pragma once

#include <cstdint>
#include <memory>

#include "algorithms/lanes/cuda/search_memory.h"
#include "algorithms/plans.h"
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
  DeviceSpan<std::uint32_t> next;     // One counter, from 0.
  DeviceSpan<std::uint32_t> waiting;  // Not 0 while somebody waits for the device.
  device::PerTeam<std::uint32_t> current;
};

// What every kernel on batches is given.
struct BatchWork {
  DeviceGraph graph;
  Dispatch dispatch;
  SearchMemory search;
  DeviceSpan<Word> limbs;  // Of the FixedSums to add to.
};

// A kernel whose teams take one batch after another, and search from it.
class BatchKernel {
 public:
  virtual ~BatchKernel() = default;

  virtual device::Occupancy OccupancyOn(const Gpu& gpu) const = 0;
  // Takes what a team needs besides the search, in place of what it had.
  virtual void Equip(device::TeamMemory& memory, const BatchWork& work) = 0;
  virtual void Run(const Gpu& gpu, device::Teams teams, const BatchWork& work) = 0;
};

struct Kernels {
  std::unique_ptr<BatchKernel> usual;
  std::unique_ptr<BatchKernel> wide;  // For the batches that outgrow that, if any can.
};

// The sources, which are the first vertices of the graph.
struct Sources {
  VertexId count = 0;
  std::uint32_t width = 1;
  // A task must have the same sources as on a CPU, which may take its checkpoint up. That deals
  // them out either by batches, or one by one.
  bool are_dealt_singly = false;
};

// Its working memory and its sums stay on the device from task to task.
std::unique_ptr<TaskRunner> NewGpuRunner(Gpu& gpu, const DeviceGraph& graph, Sources sources,
                                         Kernels kernels);

}  // namespace edgewise::algorithms
