// How Thrust is run on a CUDA device.
#pragma once

#include <thrust/execution_policy.h>

#include <cstddef>

#include "device/cuda/gpu.h"

namespace edgewise::device {

// NOLINTBEGIN(readability-identifier-naming): those of an allocator
struct PoolAllocator {
  using value_type = char;

  char* allocate(std::size_t size) const {
    return size == 0 ? nullptr : reinterpret_cast<char*>(pool->Take(size));
  }
  void deallocate(char* block, std::size_t /*size*/) const {
    if (block != nullptr) pool->Return(reinterpret_cast<std::byte*>(block));
  }

  MemoryPool* pool;
};
// NOLINTEND(readability-identifier-naming)

// With its working memory from the pool. The caller has the turn.
inline auto ThrustOn(Gpu& gpu) { return thrust::device(PoolAllocator{&gpu.pool()}); }

}  // namespace edgewise::device
