// Who has a CUDA device to itself.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <thread>

#include "device/array.h"

namespace edgewise::device {

// A recursive mutex that serves threads in the order in which they asked, and lets kernels see how
// many are waiting.
class Turns {
 public:
  explicit Turns(int cuda_index);
  Turns(const Turns&) = delete;
  Turns& operator=(const Turns&) = delete;
  ~Turns();

  void lock();
  void unlock();

  // One word of the host's memory, at the address that kernels have for it.
  DeviceSpan<std::uint32_t> waiting() const { return waiting_for_kernels_; }

 private:
  const int cuda_index_;
  std::uint32_t* waiting_ = nullptr;
  DeviceSpan<std::uint32_t> waiting_for_kernels_;

  std::mutex mutex_;
  std::condition_variable has_moved_on_;
  std::uint64_t next_ticket_ = 0;
  std::uint64_t served_ticket_ = 0;
  std::thread::id holder_;
  int depth_ = 0;
};

}  // namespace edgewise::device
