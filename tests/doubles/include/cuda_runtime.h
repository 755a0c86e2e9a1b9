// Stands in for CUDA's header of this name, so that a C++ compiler takes kernel sources as they
// are.
#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <functional>
#include <source_location>

#include "tests/doubles/warps/executor.h"

// NOLINTBEGIN(readability-identifier-naming): the names are CUDA's

#undef __launch_bounds__
#undef __grid_constant__
#define __launch_bounds__(...)
#define __grid_constant__

#define threadIdx (::edgewise::doubles::Here().thread_index)
#define blockIdx (::edgewise::doubles::Here().block_index)

namespace edgewise::doubles {

using Site = std::source_location;

// These cannot be macros, since cudaLaunchConfig_t has members of the same names.
template <Coordinates Position::* kWhich>
struct SizeOfLaunch {
  struct X {
    operator unsigned() const { return (Here().*kWhich).x; }  // NOLINT(google-explicit-constructor)
  } x;
};

cudaError_t Launch(const cudaLaunchConfig_t& config, std::function<void()> kernel);

inline std::uint64_t MeetInWarp(Collective collective, unsigned mask, Site site,
                                std::uint64_t value = 0, unsigned source_lane = 0) {
  if (mask != ~0U) Violation("a collective of only part of a warp", site.line());
  return Meet(collective, site.line(), value, source_lane);
}

inline unsigned LeastByField(unsigned a, unsigned b, unsigned bits) {
  unsigned least = 0;
  for (unsigned field = (1U << bits) - 1; field != 0; field <<= bits)
    least |= std::min(a & field, b & field);
  return least;
}

// Returns the old value.
template <typename T>
T Update(T* address, const auto& change) {
  const std::atomic_ref<T> cell(*address);
  T old = cell.load(std::memory_order_relaxed);
  while (!cell.compare_exchange_weak(old, change(old), std::memory_order_relaxed)) {
  }
  return old;
}

}  // namespace edgewise::doubles

inline constexpr edgewise::doubles::SizeOfLaunch<&edgewise::doubles::Position::block_size>
    blockDim{};
inline constexpr edgewise::doubles::SizeOfLaunch<&edgewise::doubles::Position::grid_size> gridDim{};

#define EDGEWISE_SITE edgewise::doubles::Site site = edgewise::doubles::Site::current()

inline void __syncthreads(EDGEWISE_SITE) {
  Meet(edgewise::doubles::Collective::kSyncBlock, site.line());
}

inline void __syncwarp(unsigned mask = ~0U, EDGEWISE_SITE) {
  MeetInWarp(edgewise::doubles::Collective::kSyncWarp, mask, site);
}

inline unsigned __ballot_sync(unsigned mask, bool vote, EDGEWISE_SITE) {
  return static_cast<unsigned>(
      MeetInWarp(edgewise::doubles::Collective::kBallot, mask, site, vote ? 1 : 0));
}

template <typename T>
T __shfl_sync(unsigned mask, T value, int lane, EDGEWISE_SITE) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof(T));
  bits = MeetInWarp(edgewise::doubles::Collective::kShuffle, mask, site, bits, lane);
  std::memcpy(&value, &bits, sizeof(T));
  return value;
}

template <typename T>
T __shfl_xor_sync(unsigned mask, T value, int flipped, EDGEWISE_SITE) {
  return __shfl_sync(mask, value, static_cast<int>(threadIdx.x) ^ flipped, site);
}

inline unsigned __reduce_min_sync(unsigned mask, unsigned value, EDGEWISE_SITE) {
  return static_cast<unsigned>(
      MeetInWarp(edgewise::doubles::Collective::kLeast, mask, site, value));
}

inline unsigned __vminu4(unsigned a, unsigned b) { return edgewise::doubles::LeastByField(a, b, 8); }
inline unsigned __vminu2(unsigned a, unsigned b) { return edgewise::doubles::LeastByField(a, b, 16); }

inline void __nanosleep(unsigned /*nanoseconds*/) { edgewise::doubles::Pause(); }
inline int __ffs(int bits) { return __builtin_ffs(bits); }

// For integers only, so that a floating-point atomic does not compile.
template <std::integral T>
T atomicAdd(T* address, T value) {
  return edgewise::doubles::Update(address, [=](T old) { return old + value; });
}
template <std::integral T>
T atomicSub(T* address, T value) {
  return edgewise::doubles::Update(address, [=](T old) { return old - value; });
}
template <std::integral T>
T atomicOr(T* address, T value) {
  return edgewise::doubles::Update(address, [=](T old) { return old | value; });
}
template <std::integral T>
T atomicMin(T* address, T value) {
  return edgewise::doubles::Update(address, [=](T old) { return old < value ? old : value; });
}
template <std::integral T>
T atomicMax(T* address, T value) {
  return edgewise::doubles::Update(address, [=](T old) { return old > value ? old : value; });
}
template <std::integral T>
T atomicExch(T* address, T value) {
  return edgewise::doubles::Update(address, [=](T) { return value; });
}
template <std::integral T>
T atomicCAS(T* address, T expected, T value) {
  return edgewise::doubles::Update(address, [=](T old) { return old == expected ? value : old; });
}

template <typename Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Arguments),
                               const Arguments& arguments) {
  return edgewise::doubles::Launch(*config, [=] { kernel(arguments); });
}

// NOLINTEND(readability-identifier-naming)
