// The memory of a CUDA device. cudaMalloc is slow, and cudaFree also waits for every kernel, so
// while a job has a lease, the blocks that come back are kept for the next request.
//
// Thrust's pools cannot give back just what is idle, and not every device has CUDA's own. These
// blocks are plain allocations, and need no order among streams: all work on one is over before it
// comes back, but for Thrust's, which is over before the turn is.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "device/cuda/turns.h"
#include "device/device.h"

namespace edgewise::device {

// Any thread may call.
class MemoryPool {
 public:
  struct Usage {
    std::uint64_t lent = 0;
    std::uint64_t idle = 0;
  };

  // It grows past the limit only once nothing is idle.
  MemoryPool(DeviceInfo info, std::uint64_t limit, std::shared_ptr<Turns> turns);

  // If there is no room, waits for the turn, reclaims what it can, and tries once more.
  std::byte* Take(std::size_t size);
  void Return(std::byte* block);

  // For memory that is only kept to save time. While the function lives, Reclaim calls it to have
  // that returned. The callers of both have the turn.
  void OnShortage(const std::shared_ptr<std::function<void()>>& give_back);
  void Reclaim();

  void BeginLease();
  // Frees what is idle even if other leases go on, since it is of the sizes that this one used.
  void EndLease();

  Usage usage() const;

 private:
  std::byte* TakeIdle(std::size_t size);
  std::byte* TakeNew(std::size_t size);
  bool KeepsTooMuchToGrowBy(std::size_t size) const;
  void Lend(std::byte* block, std::size_t size);
  void FreeIdle();

  const DeviceInfo info_;
  const std::uint64_t limit_;
  const std::shared_ptr<Turns> turns_;
  std::vector<std::weak_ptr<std::function<void()>>> keepers_;  // Under the turn.

  mutable std::mutex mutex_;  // Never held while waiting for the turn.
  std::unordered_map<std::byte*, std::size_t> lent_;
  std::multimap<std::size_t, std::byte*> idle_;
  Usage usage_;
  std::uint64_t most_lent_ = 0;  // Since a lease last began or ended.
  int leases_ = 0;
};

}  // namespace edgewise::device
