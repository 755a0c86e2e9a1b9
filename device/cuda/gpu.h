// A CUDA device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "device/cuda/memory_pool.h"
#include "device/cuda/turns.h"
#include "device/device.h"

namespace edgewise::device {

// How much of one kernel a device runs at the same time.
struct Occupancy {
  std::uint32_t blocks = 0;
  std::uint32_t block_threads = 0;
};

// A thread that calls CUDA before it has selected a device leaves a context on device 0. So every
// method here selects this one first, and whoever calls CUDA or Thrust directly must do so too.
class Gpu final : public Device {
 public:
  Gpu(DeviceInfo info, std::uint64_t memory_limit);

  DeviceInfo info() const override { return info_; }
  int gang_size() const override { return multiprocessors_; }
  bool IsSound() const override;

  Buffer Allocate(std::size_t size) override;
  void Copy(std::span<const std::byte> from, std::span<std::byte> to) override;
  Buffer FromHost(const Buffer& buffer) override;
  Buffer ToHost(const Buffer& buffer) override;

  template <typename T>
  Buffer Upload(const std::vector<T>& values) {
    return Upload(std::as_bytes(std::span(values)));
  }
  template <typename T>
  std::vector<T> Download(const Buffer& buffer) {
    std::vector<T> values(buffer.size() / sizeof(T));
    Download(buffer, std::as_writable_bytes(std::span(values)));
    return values;
  }
  void Fill(const Buffer& buffer, std::byte value);

  void Select() const;
  // For all that this thread has started.
  void Wait() const;
  // Within the limit, and with what is idle in the pool.
  std::size_t free_bytes() const;
  Occupancy OccupancyOf(const void* kernel) const;

  // Three things are done in turns: work that may take all the free memory, NCCL's transfers, and
  // freeing. That last waits for every kernel, and could hold up the abort of one that never ends.
  // The holder has this device selected. Turns nest, and come in the order that they were asked
  // for.
  std::unique_lock<Turns> TakeTurn();
  // For destructors: it selects nothing, and so cannot fail.
  std::unique_lock<Turns> AwaitTurn() { return std::unique_lock(*turns_); }
  // One word: how many threads wait for the turn. It lies in the host's memory, and changes while
  // kernels run, so they load it atomically, at the scope of the system.
  DeviceSpan<std::uint32_t> waiting() const { return turns_->waiting(); }

  // For work that allocates again and again. As long as this lives, memory is reused and not freed.
  [[nodiscard]] std::shared_ptr<void> LeasePool();
  MemoryPool& pool() { return *pool_; }

 private:
  Buffer Upload(std::span<const std::byte> bytes);
  void Download(const Buffer& buffer, std::span<std::byte> bytes);

  const DeviceInfo info_;
  int multiprocessors_ = 0;
  const std::uint64_t memory_limit_;
  // Its buffers share these two, and may outlive it.
  const std::shared_ptr<Turns> turns_;
  const std::shared_ptr<MemoryPool> pool_;
};

// Makes this process's context on the device.
std::shared_ptr<Device> OpenGpu(const DeviceInfo& info, std::uint64_t memory_limit);

// Null if it is none.
Gpu* AsGpu(Device& device);

}  // namespace edgewise::device
