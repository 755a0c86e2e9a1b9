// A large array that is read at random would miss the TLB too, and pay a fault for each 4 KiB.
#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <vector>

namespace edgewise::inline common {

// For a block that has not been touched. It is only advice.
inline void AskForHugePages(void* block, std::size_t size) {
  constexpr std::size_t kHugePage = std::size_t{2} << 20U;
  if (std::align(kHugePage, kHugePage, block, size) != nullptr)
    madvise(block, size / kHugePage * kHugePage, MADV_HUGEPAGE);
}

// As `reserve`, but it at least doubles the room if it must add any.
template <typename T>
void ReserveInHugePages(std::vector<T>& items, std::size_t count) {
  if (count <= items.capacity()) return;
  std::vector<T> moved;
  moved.reserve(std::max(count, 2 * items.capacity()));
  AskForHugePages(moved.data(), moved.capacity() * sizeof(T));
  moved.assign(items.begin(), items.end());
  items.swap(moved);
}

}  // namespace edgewise::inline common
