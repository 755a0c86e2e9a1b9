// A CUDA device.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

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

  // If there is no room, waits for the turn that is being taken, and tries once more.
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
  // Within the limit.
  std::size_t free_bytes() const;
  Occupancy OccupancyOf(const void* kernel) const;

  // Three things are done in turns: work that may take all the free memory, NCCL's transfers, and
  // freeing. That last waits for every kernel, and could hold up the abort of one that never ends.
  // The holder has this device selected.
  std::unique_lock<std::recursive_mutex> TakeTurn();

 private:
  // With its buffers, which may outlive it.
  struct Shared {
    std::recursive_mutex turn;
    std::atomic<std::uint64_t> allocated = 0;
  };

  Buffer Upload(std::span<const std::byte> bytes);
  void Download(const Buffer& buffer, std::span<std::byte> bytes);

  const DeviceInfo info_;
  int multiprocessors_ = 0;
  const std::uint64_t memory_limit_;
  const std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
};

// Makes this process's context on the device.
std::shared_ptr<Device> OpenGpu(const DeviceInfo& info, std::uint64_t memory_limit);

// Null if it is none.
Gpu* AsGpu(Device& device);

}  // namespace edgewise::device
