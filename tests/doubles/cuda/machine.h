// The simulated machine behind the double of the CUDA runtime. The environment shapes it:
//
//   SIMULATED_DEVICES     their architectures, such as "90,75"; "none"; four of sm_90 by default
//   SIMULATED_DRIVER      the CUDA version that it supports, such as 12040; 0 for no driver
//   SIMULATED_FAULT       "kernels" to have kernels do nothing
//   SIMULATED_CRASH       a path: waits fail from the first kernel that finds a file there
//   CUDA_VISIBLE_DEVICES  as CUDA reads it. Device i has the UUID GPU-5170-i and the PCI bus 0x18 +
//   0x23 i
//
// A process may use one device, and each thread must select it first. Device memory starts as
// garbage, and the work of a stream is done only once somebody waits for it.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace edgewise::doubles {

inline constexpr int kMultiprocessors = 3;
inline constexpr int kBlockThreads = 64;

struct SimulatedDevice {
  int architecture = 0;
  int bus = 0;
};

bool HasLostItsContext();
int DriverVersion();
std::vector<SimulatedDevice> VisibleDevices();

// The index of the device that this process has a context on.
std::optional<int> ContextDevice();
void SelectDevice(int index);
// The one that this thread has selected. Refuses to go on without.
int SelectedDevice();

void SetMemorySize(std::size_t bytes);
std::size_t MemorySize();
std::size_t MemoryInUse();
// Of all that were made so far.
std::size_t AllocationCount();
// Null if there is no room.
void* AllocateMemory(std::size_t size);
void FreeMemory(void* address);
// Whether all of it lies in one allocation.
bool IsDeviceMemory(const void* address, std::size_t size);

// Work for a stream. It is called until it returns true.
using Step = std::function<bool()>;
void Enqueue(cudaStream_t stream, Step step);
// Does all that can be done now. Returns whether the stream is empty.
bool Advance(cudaStream_t stream);

struct LaunchShape {
  unsigned teams = 0;
  unsigned blocks_each = 0;
};
// Those since the last call.
std::vector<LaunchShape> TakeLaunches();
// Is called just before each launch runs, on the thread that waits for it. Empty for none.
void SetBeforeEachLaunch(std::function<void()> hook);

}  // namespace edgewise::doubles

// NOLINTNEXTLINE(readability-identifier-naming): CUDA's
struct CUstream_st {
  std::vector<edgewise::doubles::Step> steps;
};
