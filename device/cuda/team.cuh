// The kernel's side of teams. A team is one row of the grid: some blocks that work on one problem,
// and wait for each other between its steps without going back to the host.
#pragma once

#include <cuda_runtime.h>

#include <cassert>
#include <cstdint>
#include <cuda/atomic>

#include "device/cuda/check.h"
#include "device/cuda/team_memory.h"
#include "device/subscript.h"

namespace edgewise::device {

// For __launch_bounds__. Four such blocks on a multiprocessor leave each thread 64 registers.
inline constexpr int kBlockThreads = 256;
inline constexpr int kBlocksPerMultiprocessor = 4;

inline constexpr std::uint32_t kWholeWarp = ~0U;

template <typename T>
using DeviceAtomic = cuda::atomic_ref<T, cuda::thread_scope_device>;

template <typename T>
__device__ T& PerTeam<T>::operator[](std::size_t i) const {
  assert(i < size_);
  return all_[blockIdx.y * size_ + i];
}

__device__ inline std::uint32_t Lane() { return threadIdx.x % kWarpThreads; }

// For a whole warp: a bit for each thread that says so.
__device__ inline std::uint32_t Vote(bool own) { return __ballot_sync(kWholeWarp, own); }

// Of a cell that others change meanwhile: threads of this device, or the host.
template <typename T>
__device__ T LoadRelaxed(T& cell) {
  return DeviceAtomic<T>(cell).load(cuda::memory_order_relaxed);
}
template <typename T>
__device__ T LoadFromHost(T& cell) {
  return cuda::atomic_ref<T, cuda::thread_scope_system>(cell).load(cuda::memory_order_relaxed);
}

// Adds the values of a whole warp by halves, which is always the same order. All get the result.
template <typename T>
__device__ T WarpSum(T value) {
  for (int distance = kWarpThreads / 2; distance > 0; distance /= 2)
    value += __shfl_xor_sync(kWholeWarp, value, distance);
  return value;
}

// Some of the numbers below 2^32.
struct Range {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  constexpr std::uint32_t size() const { return end - begin; }
};

// Every thread of the team has one, and all call the same methods in the same order.
class Team {
 public:
  // The counter is the team's own, and starts at 0.
  __device__ explicit Team(std::uint32_t& arrivals) : arrivals_(arrivals) {}

  __device__ static std::uint32_t thread() { return blockIdx.x * blockDim.x + threadIdx.x; }
  __device__ static bool is_leader() { return thread() == 0; }

  // Deals the numbers out to groups of `kThreads` neighbouring threads.
  template <std::uint32_t kThreads, typename Action>
  __device__ static void Deal(Range range, Action action) {
    const std::uint32_t groups = gridDim.x * blockDim.x / kThreads;
    for (std::uint64_t i = thread() / kThreads; i < range.size(); i += groups) {
      Probe(Event::kItem);
      action(range.begin + static_cast<std::uint32_t>(i));
    }
  }

  template <typename T>
  __device__ static void Fill(const PerTeam<T>& array, T value) {
    for (std::size_t i = thread(); i < array.size(); i += std::size_t{gridDim.x} * blockDim.x)
      array[i] = value;
  }

  // Waits for the whole team, and then sees all that it has written.
  __device__ void Sync() {
    Probe(Event::kBarrier);
    __syncthreads();
    if (gridDim.x > 1) MeetOtherBlocks();
  }

 private:
  static constexpr unsigned kPauseNanoseconds = 20;

  __device__ void MeetOtherBlocks() {
    due_ += gridDim.x;
    if (threadIdx.x == 0) {
      const DeviceAtomic<std::uint32_t> arrivals(arrivals_);
      arrivals.fetch_add(1, cuda::memory_order_release);
      while (static_cast<std::int32_t>(arrivals.load(cuda::memory_order_acquire) - due_) < 0)
        __nanosleep(kPauseNanoseconds);
    }
    __syncthreads();
  }

  std::uint32_t& arrivals_;
  std::uint32_t due_ = 0;  // Like the counter, it only goes up, and may wrap around.
};

// A list that a team's threads append to in one phase, and read in another, with a Sync between.
//
// Its counter only goes up, and each thread remembers where it stood at the last Clear. So clearing
// writes nothing, and needs no Sync of its own.
template <typename T>
class TeamList {
 public:
  // The counter is the list's own, and starts at 0.
  __device__ TeamList(const PerTeam<T>& items, std::uint32_t& counter)
      : items_(&items), counter_(&counter) {}

  // Returns the place of the first of `count` new items.
  __device__ std::uint32_t Grow(std::uint32_t count) { return atomicAdd(counter_, count) - base_; }
  __device__ void Add(T item) { (*this)[Grow(1)] = item; }
  __device__ T& operator[](std::uint32_t i) const { return (*items_)[i]; }

  // For phases in which nobody appends. The items stay readable until somebody does.
  __device__ std::uint32_t size() const { return *counter_ - base_; }
  __device__ void Clear() { base_ = *counter_; }

 private:
  const PerTeam<T>* items_;
  std::uint32_t* counter_;
  std::uint32_t base_ = 0;
};

// Returns when the kernel has ended. The launch is cooperative, which is CUDA's promise that all
// blocks run at the same time, and so can wait for each other.
template <typename Arguments>
void RunTeams(const Gpu& gpu, void (*kernel)(Arguments), Teams teams, const Arguments& arguments) {
  cudaLaunchAttribute cooperative{};
  cooperative.id = cudaLaunchAttributeCooperative;
  cooperative.val.cooperative = 1;
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(teams.blocks_each, teams.count);
  config.blockDim = dim3(teams.block_threads);
  config.stream = cudaStreamPerThread;
  config.attrs = &cooperative;
  config.numAttrs = 1;
  gpu.Select();
  CheckCuda(cudaLaunchKernelEx(&config, kernel, arguments), "launch a kernel");
  gpu.Wait();
}

}  // namespace edgewise::device
