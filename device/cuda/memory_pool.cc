#include "device/cuda/memory_pool.h"

#include <algorithm>
#include <utility>

#include "common/errors.h"
#include "common/text.h"
#include "device/cuda/check.h"

namespace edgewise::device {

// NCCL allocates too, and cannot ask for what is idle here.
MemoryPool::MemoryPool(DeviceInfo info, std::uint64_t limit, std::shared_ptr<Turns> turns)
    : info_(std::move(info)),
      limit_(std::min(limit, info_.memory_bytes / 8 * 7)),
      turns_(std::move(turns)) {}

std::byte* MemoryPool::Take(std::size_t size) {
  if (std::byte* const block = TakeIdle(size)) return block;
  if (KeepsTooMuchToGrowBy(size)) FreeIdle();
  return TakeNew(size);
}

void MemoryPool::Return(std::byte* block) {
  std::unique_lock lock(mutex_);
  const std::size_t size = lent_.extract(block).mapped();
  idle_.emplace(size, block);
  usage_ = {usage_.lent - size, usage_.idle + size};
  if (leases_ > 0) return;
  lock.unlock();
  FreeIdle();
}

void MemoryPool::OnShortage(const std::shared_ptr<std::function<void()>>& give_back) {
  std::erase_if(keepers_, [](const auto& keeper) { return keeper.expired(); });
  keepers_.push_back(give_back);
}

void MemoryPool::Reclaim() {
  for (const auto& keeper : keepers_) {
    if (const auto give_back = keeper.lock()) (*give_back)();
  }
  FreeIdle();
}

void MemoryPool::BeginLease() {
  const std::scoped_lock lock(mutex_);
  ++leases_;
  most_lent_ = usage_.lent;
}

void MemoryPool::EndLease() {
  std::unique_lock lock(mutex_);
  --leases_;
  most_lent_ = usage_.lent;
  lock.unlock();
  FreeIdle();
}

MemoryPool::Usage MemoryPool::usage() const {
  const std::scoped_lock lock(mutex_);
  return usage_;
}

// The smallest that is large enough, unless much of it would go to waste.
std::byte* MemoryPool::TakeIdle(std::size_t size) {
  constexpr std::size_t kAlignment = 256;  // Of cudaMalloc, which so wastes as much itself.
  const std::scoped_lock lock(mutex_);
  const auto found = idle_.lower_bound(size);
  if (found == idle_.end() || found->first - size > std::max(size / 4, kAlignment)) return nullptr;
  const auto [whole_size, block] = *found;
  idle_.erase(found);
  usage_.idle -= whole_size;
  Lend(block, whole_size);
  return block;
}

std::byte* MemoryPool::TakeNew(std::size_t size) {
  CheckCuda(cudaSetDevice(*info_.cuda_index), "use the device");
  void* address = nullptr;
  if (cudaMalloc(&address, size) != cudaSuccess) {
    cudaGetLastError();
    const std::scoped_lock turn(*turns_);
    Reclaim();
    CheckCuda(cudaMalloc(&address, size),
              fmt::format("allocate {} on {}", ByteSize(size), info_.name()));
  }
  const std::scoped_lock lock(mutex_);
  Lend(static_cast<std::byte*>(address), size);
  return static_cast<std::byte*>(address);
}

// Requests that grow and grow would leave a block of each size behind.
bool MemoryPool::KeepsTooMuchToGrowBy(std::size_t size) const {
  const std::scoped_lock lock(mutex_);
  return usage_.idle > most_lent_ || usage_.lent + usage_.idle + size > limit_;
}

void MemoryPool::Lend(std::byte* block, std::size_t size) {
  lent_.emplace(block, size);
  usage_.lent += size;
  most_lent_ = std::max(most_lent_, usage_.lent);
}

// The blocks stay here until the turn has come, so that its holder can have them meanwhile.
void MemoryPool::FreeIdle() {
  if (usage().idle == 0) return;
  const std::scoped_lock turn(*turns_);
  const std::scoped_lock lock(mutex_);
  cudaSetDevice(*info_.cuda_index);
  for (const auto& [size, block] : std::exchange(idle_, {})) cudaFree(block);
  usage_.idle = 0;
}

}  // namespace edgewise::device
