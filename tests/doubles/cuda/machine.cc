#include "tests/doubles/cuda/machine.h"

#include <cuda_runtime.h>

#include <cstring>
#include <filesystem>
#include <map>
#include <mutex>
#include <new>
#include <sstream>
#include <string>
#include <utility>

#include "common/machine.h"

namespace edgewise::doubles {
namespace {

constexpr std::align_val_t kAlignment{256};

// A C API has nowhere else to keep it.
struct Process {
  std::mutex mutex;
  std::optional<int> context;
  std::size_t memory_size = std::size_t{1} << 30U;
  std::size_t in_use = 0;
  std::map<const std::byte*, std::size_t> allocations;
  std::size_t allocation_count = 0;
  std::vector<LaunchShape> launches;
  std::function<void()> before_each_launch;
  std::uint32_t seed = 0;
  bool has_lost_context = false;
} process;
thread_local bool has_selected = false;
thread_local CUstream_st own_stream;

std::vector<std::string> Items(const std::string& list) {
  std::vector<std::string> items;
  std::istringstream text(list);
  for (std::string item; std::getline(text, item, ',');) items.push_back(item);
  return items;
}

CUstream_st& StreamOf(cudaStream_t stream) {
  SelectedDevice();
  if (stream == nullptr) Violation("the default stream waits for all others");
  return stream == cudaStreamPerThread ? own_stream : *stream;
}

}  // namespace

bool HasLostItsContext() {
  const std::scoped_lock lock(process.mutex);
  return process.has_lost_context;
}

int DriverVersion() {
  return std::stoi(Environment("SIMULATED_DRIVER").value_or(std::to_string(CUDART_VERSION)));
}

std::vector<SimulatedDevice> VisibleDevices() {
  std::vector<SimulatedDevice> all;
  for (const std::string& item : Items(Environment("SIMULATED_DEVICES").value_or("90,90,90,90"))) {
    if (item != "none")
      all.push_back({std::stoi(item), 0x18 + 0x23 * static_cast<int>(all.size())});
  }
  const std::optional<std::string> list = Environment("CUDA_VISIBLE_DEVICES");
  if (!list) return all;

  std::map<std::string, SimulatedDevice> by_name;
  for (std::size_t i = 0; i < all.size(); ++i)
    by_name[std::to_string(i)] = by_name["GPU-5170-" + std::to_string(i)] = all[i];
  std::vector<SimulatedDevice> visible;
  for (const std::string& item : Items(*list)) {
    if (!by_name.contains(item)) break;
    visible.push_back(by_name[item]);
  }
  return visible;
}

std::optional<int> ContextDevice() {
  const std::scoped_lock lock(process.mutex);
  return process.context;
}

void SelectDevice(int index) {
  const std::scoped_lock lock(process.mutex);
  if (process.context.value_or(index) != index) Violation("another device was touched");
  process.context = index;
  has_selected = true;
}

int SelectedDevice() {
  if (!has_selected) Violation("a thread used CUDA before it had selected a device");
  return *ContextDevice();
}

void SetMemorySize(std::size_t bytes) {
  const std::scoped_lock lock(process.mutex);
  process.memory_size = bytes;
}

std::size_t MemorySize() {
  const std::scoped_lock lock(process.mutex);
  return process.memory_size;
}

std::size_t MemoryInUse() {
  const std::scoped_lock lock(process.mutex);
  return process.in_use;
}

std::size_t AllocationCount() {
  const std::scoped_lock lock(process.mutex);
  return process.allocation_count;
}

void* AllocateMemory(std::size_t size) {
  const std::scoped_lock lock(process.mutex);
  if (process.in_use + size > process.memory_size) return nullptr;
  void* const address = std::memset(operator new(size, kAlignment), 0xc5, size);
  process.allocations[static_cast<std::byte*>(address)] = size;
  process.in_use += size;
  ++process.allocation_count;
  return address;
}

void FreeMemory(void* address) {
  const std::scoped_lock lock(process.mutex);
  const auto allocation = process.allocations.extract(static_cast<std::byte*>(address));
  if (allocation.empty()) Violation("what was freed is not device memory");
  process.in_use -= allocation.mapped();
  operator delete(address, kAlignment);
}

bool IsDeviceMemory(const void* address, std::size_t size) {
  const std::scoped_lock lock(process.mutex);
  const auto* const begin = static_cast<const std::byte*>(address);
  const auto after = process.allocations.upper_bound(begin);
  if (after == process.allocations.begin()) return false;
  const auto [start, length] = *std::prev(after);
  return begin + size <= start + length;
}

void Enqueue(cudaStream_t stream, Step step) { StreamOf(stream).steps.push_back(std::move(step)); }

bool Advance(cudaStream_t stream) {
  std::vector<Step>& steps = StreamOf(stream).steps;
  while (!steps.empty() && steps.front()()) steps.erase(steps.begin());
  return steps.empty();
}

// Each launch has another seed, so repeating one tries another order.
cudaError_t Launch(const cudaLaunchConfig_t& config, std::function<void()> kernel) {
  const Coordinates grid{config.gridDim.x, config.gridDim.y};
  const bool is_cooperative = config.numAttrs == 1 &&
                              config.attrs->id == cudaLaunchAttributeCooperative &&
                              config.attrs->val.cooperative == 1;
  if (!is_cooperative) Violation("only the blocks of a cooperative launch run at the same time");
  if (grid.x * grid.y > kMultiprocessors) return cudaErrorCooperativeLaunchTooLarge;
  if (config.blockDim.x > kBlockThreads) return cudaErrorInvalidConfiguration;
  if (Environment("SIMULATED_FAULT") == "kernels") return cudaSuccess;

  std::unique_lock lock(process.mutex);
  process.launches.push_back({grid.y, grid.x});
  const std::uint32_t seed = ++process.seed;
  process.has_lost_context |= std::filesystem::exists(Environment("SIMULATED_CRASH").value_or(""));
  const std::function<void()> before = process.before_each_launch;
  lock.unlock();
  Enqueue(config.stream, [=, threads = config.blockDim.x, kernel = std::move(kernel)] {
    if (before) before();
    RunGrid(grid, threads, seed, kernel);
    return true;
  });
  return cudaSuccess;
}

std::vector<LaunchShape> TakeLaunches() {
  const std::scoped_lock lock(process.mutex);
  return std::exchange(process.launches, {});
}

void SetBeforeEachLaunch(std::function<void()> hook) {
  const std::scoped_lock lock(process.mutex);
  process.before_each_launch = std::move(hook);
}

}  // namespace edgewise::doubles
