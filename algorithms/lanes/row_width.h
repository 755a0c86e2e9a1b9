// Kernels keep a row of values for each vertex, a value to a lane, and are compiled for a few
// widths.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "algorithms/lanes/lane_graph.h"

namespace edgewise::algorithms {

inline constexpr std::size_t kCacheLine = 64;

// Calls `make` with the narrowest row width that has room for `lanes`, as a compile-time constant.
auto WithRowWidth(std::uint32_t lanes, const auto& make) {
  if (lanes <= 1) return make(std::integral_constant<std::size_t, 1>());
  if (lanes <= 8) return make(std::integral_constant<std::size_t, 8>());
  return make(std::integral_constant<std::size_t, kMaxLanes>());
}

inline std::size_t RowWidth(std::uint32_t lanes) {
  return WithRowWidth(lanes, [](auto width) { return width(); });
}

// Aligned for the widest vectors, and so that no row takes up more cache lines than it must.
template <typename T, std::size_t kWidth>
struct alignas(std::min<std::size_t>(sizeof(T) * kWidth, kCacheLine)) LaneRow
    : std::array<T, kWidth> {};

}  // namespace edgewise::algorithms
