// The parallel primitives of partitioned algorithms, on Thrust. Only for NAME.thrust.cc.
//
// A kernel is a lambda marked EDGEWISE_DEVICE, in a free function whose parameters are views and
// numbers. Each primitive has had its effect when it returns.
#pragma once

#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

#include <atomic>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <vector>

#include "algorithms/fixed_point.h"
#include "algorithms/partitioned/shard.h"
#include "algorithms/vocabulary.h"
#include "device/subscript.h"

#ifdef EDGEWISE_FOR_CUDA
#include <cuda/atomic>

#include "device/cuda/thrust_policy.h"
#define EDGEWISE_SYSTEM on_cuda
#else
#include <thrust/system/tbb/execution_policy.h>
#define EDGEWISE_SYSTEM on_host
#endif

namespace edgewise::algorithms::inline EDGEWISE_SYSTEM {

#ifdef EDGEWISE_FOR_CUDA
using ThisSystem = OnCuda;
inline auto PolicyWithoutMemory() { return thrust::device; }
inline auto Policy(Device& gpu) { return device::ThrustOn(*device::AsGpu(gpu)); }
template <typename T>
using Atomic = cuda::atomic_ref<T, cuda::thread_scope_device>;
inline constexpr auto kRelaxed = cuda::memory_order_relaxed;
#else
using ThisSystem = OnHost;
inline auto PolicyWithoutMemory() { return thrust::tbb::par; }
// By itself Thrust would take its working memory from malloc, where no limit counts it.
inline auto Policy(Device& /*cpu*/) { return thrust::tbb::par(std::allocator<char>()); }
template <typename T>
using Atomic = std::atomic_ref<T>;
inline constexpr auto kRelaxed = std::memory_order_relaxed;
#endif

// Within kernels

template <typename To, typename From>
EDGEWISE_HOST_DEVICE To BitCast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof(To));
  return to;
}

template <typename T>
EDGEWISE_DEVICE T AtomicLoad(T& cell) {
  return Atomic<T>(cell).load(kRelaxed);
}

// Returns the old value.
template <typename T>
EDGEWISE_DEVICE T AtomicAdd(T& cell, T value) {
  return Atomic<T>(cell).fetch_add(value, kRelaxed);
}

// Returns whether the cell held `expected`, and so was set.
template <typename T>
EDGEWISE_DEVICE bool AtomicReplace(T& cell, T expected, T value) {
  return Atomic<T>(cell).compare_exchange_strong(expected, value, kRelaxed);
}

// Returns whether that changed the cell.
template <typename T>
EDGEWISE_DEVICE bool AtomicLower(T& cell, T value) {
  for (T old = AtomicLoad(cell); value < old; old = AtomicLoad(cell)) {
    if (AtomicReplace(cell, old, value)) return true;
  }
  return false;
}

struct Plus {
  template <typename T>
  EDGEWISE_HOST_DEVICE T operator()(T a, T b) const {
    return a + b;
  }
};

struct Lesser {
  template <typename T>
  EDGEWISE_HOST_DEVICE T operator()(T a, T b) const {
    return a < b ? a : b;
  }
};

struct Greater {
  template <typename T>
  EDGEWISE_HOST_DEVICE T operator()(T a, T b) const {
    return a > b ? a : b;
  }
};

// The first of the indexes that is not before; all that are come first.
template <typename IsBefore>
EDGEWISE_DEVICE Index PartitionPoint(Indexes range, IsBefore is_before) {
  while (range.size() > 0) {
    const Index middle = range.first + range.size() / 2;
    range = is_before(middle) ? Indexes{middle + 1, range.last} : Indexes{range.first, middle};
  }
  return range.first;
}

// Running kernels

template <typename Kernel>
struct Probed {
  EDGEWISE_DEVICE void operator()(Index i) const {
    device::Probe(device::Event::kItem);
    kernel(i);
    device::Probe(device::Event::kEnd);
  }

  Kernel kernel;
};

// Calls the kernel with each index below `count`, in any order and at the same time.
template <typename Kernel>
void ForEach(std::size_t count, Kernel kernel) {
#ifndef __CUDACC__
  static_assert(std::is_trivially_copyable_v<Kernel>, "a kernel captures views, not arrays");
#endif
  if (count == 0) return;
  thrust::for_each_n(PolicyWithoutMemory(), thrust::counting_iterator<Index>(0), count,
                     Probed<Kernel>{kernel});
}

template <typename T, typename Kernel>
struct Assignment {
  EDGEWISE_DEVICE void operator()(Index i) const { to[i] = kernel(i); }

  DeviceSpan<T> to;
  Kernel kernel;
};

// The array of what the kernel returns for each index.
template <typename T, typename Kernel>
Array<T> Tabulate(Device& device, std::size_t count, Kernel kernel) {
  Array<T> array(device, count);
  ForEach(count, Assignment<T, Kernel>{array, kernel});
  return array;
}

template <typename T>
Array<T> Filled(Device& device, std::size_t count, T value) {
  return Tabulate<T>(device, count, [=] EDGEWISE_DEVICE(Index) { return value; });
}

// first, first + 1, and so on.
Array<Index> Sequence(Device& device, std::size_t count, Index first = 0);

// The items at these places, each less `base`.
template <typename T>
Array<T> Gather(Device& device, DeviceSpan<T> items, DeviceSpan<Index> places, Index base = 0) {
  return Tabulate<T>(device, places.size(),
                     [=] EDGEWISE_DEVICE(Index i) { return items[places[i] - base]; });
}

template <typename T>
Array<T> Copy(Device& device, const Array<T>& items) {
  Array<T> copy(device, items.size());
  device.Copy(items.buffer().bytes(), copy.buffer().bytes());
  return copy;
}

// The indexes of the flags that are set, ascending.
Array<Index> WhereSet(Device& device, const Array<std::uint8_t>& flags);

// Those below `count` for which the kernel returns true.
template <typename Kernel>
Array<Index> Where(Device& device, std::size_t count, Kernel kernel) {
  return WhereSet(device, Tabulate<std::uint8_t>(device, count, kernel));
}

// The items of all ranks, end to end, on each.
template <typename T>
Array<T> Joined(const Peers& peers, const Array<T>& own) {
  return Array<T>(peers.Join(own.buffer()));
}

// Whole arrays

void Sort(Device& device, const Array<Index>& keys);
// Stable. The payload moves with its keys, and may be empty.
void Sort(Device& device, const Array<std::uint64_t>& keys,
          const Array<std::uint64_t>& payload = {});

// For each needle, how many keys are less.
Offsets CountBelow(Device& device, const Array<Index>& sorted, std::vector<Index> needles);
Offsets CountBelow(Device& device, const Array<std::uint64_t>& sorted,
                   std::vector<std::uint64_t> needles);

// Where runs of these sizes begin when they are put end to end, and then their total.
Array<Index> Starts(Device& device, const Array<Index>& sizes);

std::uint64_t Sum(Device& device, const Array<std::uint64_t>& values);
// Over all ranks, in fixed point, so that their number changes no bit. None is negative, and the
// sum is below 8.
double ExactSum(const Peers& peers, const Array<double>& values);
// Over all ranks, and likewise. Each product is right to 2^-61 of the largest, and all are finite.
double Dot(const Peers& peers, DeviceSpan<double> a, DeviceSpan<double> b);
// The greatest there can be, if there are none.
std::uint64_t Least(Device& device, const Array<std::uint64_t>& values);
// Over all ranks; 0 if there are none.
std::uint64_t Greatest(const Peers& peers, const Array<std::uint64_t>& values);

// A set of indexes that kernels add to. It costs time in its members, not in its range.
class Worklist {
 public:
  struct Inlet {
    EDGEWISE_DEVICE void Add(Index i) const {
      if (AtomicLoad(is_in[i]) == 0 && AtomicReplace(is_in[i], 0U, 1U))
        members[AtomicAdd(count[0], 1U)] = i;
    }

    DeviceSpan<Index> is_in;
    DeviceSpan<Index> members;
    DeviceSpan<Index> count;
  };

  Worklist(Device& device, std::size_t range);

  Inlet inlet() const { return {is_in_, members_, count_}; }
  Index size() const { return count_.Last(device_); }
  // Ascending. Leaves the set empty.
  Array<Index> Take();

 private:
  Device& device_;
  Array<Index> is_in_;
  Array<Index> members_;
  Array<Index> count_;
};

}  // namespace edgewise::algorithms::inline EDGEWISE_SYSTEM
