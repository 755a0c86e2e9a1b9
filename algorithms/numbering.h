// Numbers the groups that some labels stand for.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace edgewise::algorithms {

// From 0, in the order that they first appear. Each label is below `bound`. Returns their count.
inline std::uint32_t NumberInOrder(std::span<std::uint32_t> labels, std::size_t bound) {
  constexpr std::uint32_t kUnseen = ~std::uint32_t{0};
  std::vector<std::uint32_t> number(bound, kUnseen);
  std::uint32_t count = 0;
  for (std::uint32_t& label : labels) {
    if (number[label] == kUnseen) number[label] = count++;
    label = number[label];
  }
  return count;
}

}  // namespace edgewise::algorithms
