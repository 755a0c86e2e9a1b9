// A set of small numbers that gives up its least one.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

namespace edgewise::algorithms {

// Quick as long as the numbers in it lie close together.
class PositionQueue {
 public:
  explicit PositionQueue(std::size_t bound) : words_(bound / kBits + 1) {}

  bool empty() const { return size_ == 0; }

  void Insert(std::uint32_t position) {
    const std::uint32_t word = position / kBits;
    const std::uint64_t bit = std::uint64_t{1} << (position % kBits);
    lowest_ = empty() ? word : std::min(lowest_, word);
    size_ += (words_[word] & bit) == 0 ? 1 : 0;
    words_[word] |= bit;
  }

  std::uint32_t TakeLeast() {
    while (words_[lowest_] == 0) ++lowest_;
    --size_;
    std::uint64_t& word = words_[lowest_];
    return lowest_ * kBits + std::countr_zero(std::exchange(word, word & (word - 1)));
  }

 private:
  static constexpr std::uint32_t kBits = std::numeric_limits<std::uint64_t>::digits;

  std::vector<std::uint64_t> words_;
  std::uint32_t lowest_ = 0;  // No earlier word has a bit set.
  std::uint32_t size_ = 0;
};

}  // namespace edgewise::algorithms
