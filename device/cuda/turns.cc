#include "device/cuda/turns.h"

#include <atomic>

#include "device/cuda/check.h"

namespace edgewise::device {

Turns::Turns(int cuda_index) : cuda_index_(cuda_index) {
  constexpr std::size_t kSize = sizeof(*waiting_);
  void* on_host = nullptr;
  void* on_device = nullptr;
  CheckCuda(cudaSetDevice(cuda_index), "use the device");
  CheckCuda(cudaHostAlloc(&on_host, kSize, cudaHostAllocMapped), "pin memory of the host");
  CheckCuda(cudaHostGetDevicePointer(&on_device, on_host, 0), "map memory of the host");
  waiting_ = new (on_host) std::uint32_t(0);
  waiting_for_kernels_ =
      DeviceSpan<std::uint32_t>(Buffer(nullptr, {static_cast<std::byte*>(on_device), kSize}));
}

Turns::~Turns() {
  cudaSetDevice(cuda_index_);
  cudaFreeHost(waiting_);
}

void Turns::lock() {
  std::unique_lock lock(mutex_);
  if (holder_ != std::this_thread::get_id()) {
    if (const std::uint64_t ticket = next_ticket_++; ticket != served_ticket_) {
      const std::atomic_ref waiting(*waiting_);
      ++waiting;
      has_moved_on_.wait(lock, [&] { return ticket == served_ticket_; });
      --waiting;
    }
    holder_ = std::this_thread::get_id();
  }
  ++depth_;
}

void Turns::unlock() {
  const std::scoped_lock lock(mutex_);
  if (--depth_ > 0) return;
  holder_ = {};
  ++served_ticket_;
  has_moved_on_.notify_all();
}

}  // namespace edgewise::device
