// What the kernels on batches have in common: how they get a batch, and how they add to the sums.
#pragma once

#include <cstdint>

#include "algorithms/fixed_point.h"
#include "algorithms/lanes/cuda/launches.h"
#include "device/cuda/team.cuh"

namespace edgewise::algorithms {

// Has the team `run` one order after another, so teams with quick batches take more. After its
// first, it ends as soon as somebody waits for the device.
template <typename Run>
__device__ void ForEachOrder(const Dispatch& dispatch, device::Team& team, Run run) {
  for (bool is_first = true;; is_first = false) {
    if (device::Team::is_leader()) {
      const bool makes_way = !is_first && device::LoadFromHost(dispatch.waiting[0]) != 0;
      dispatch.current[0] = makes_way ? ~0U : atomicAdd(&dispatch.next[0], 1U);
    }
    team.Sync();
    const std::uint32_t taken = dispatch.current[0];
    if (taken >= dispatch.orders.size()) return;
    if (device::Team::is_leader()) device::Probe(device::Event::kBatch);
    run(dispatch.orders[taken]);
  }
}

// Any thread. A sum must take fewer than 2^32 of these, so that no word overflows.
__device__ inline void AddToSum(const BatchWork& work, std::size_t sum, fixed_point::Value value) {
  for (std::uint32_t limb = 0; limb < fixed_point::kLimbs; ++limb) {
    const Word part = fixed_point::Limb(value, limb);
    if (part != 0) atomicAdd(&work.limbs[sum * fixed_point::kLimbs + limb], part);
  }
}

// `Arguments` have the BatchWork as `work`, and can Equip a team with all else.
template <typename Arguments>
class KernelWith final : public BatchKernel {
 public:
  using Function = void (*)(Arguments);

  KernelWith(Function function, const Arguments& arguments)
      : function_(function), arguments_(arguments) {}

  device::Occupancy OccupancyOn(const Gpu& gpu) const override {
    return gpu.OccupancyOf(reinterpret_cast<const void*>(function_));
  }
  void Equip(device::TeamMemory& memory, const BatchWork& work) override {
    arguments_.work = work;
    arguments_.Equip(memory);
  }
  void Run(const Gpu& gpu, device::Teams teams, const BatchWork& work) override {
    arguments_.work = work;
    device::RunTeams(gpu, function_, teams, arguments_);
  }

 private:
  Function function_;
  Arguments arguments_;
};

}  // namespace edgewise::algorithms
