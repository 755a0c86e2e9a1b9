// Sums in 128-bit fixed point. Their addition is associative, so neither the schedule nor the shape
// of a reduction can change a bit of a result.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace edgewise {

// Each sum is below 2^64 and has 63 bits after the point.
class FixedSums {
 public:
  // A sum travels as 32-bit limbs in 64-bit words, which ranks can add without carrying.
  static constexpr std::size_t kLimbs = 4;

  explicit FixedSums(std::size_t count) : sums_(count) {}
  // Carries limbs that were added up.
  static FixedSums FromLimbs(std::span<const std::uint64_t> limbs);

  std::size_t size() const { return sums_.size(); }

  // `value` is from 0 up to 2^63. What lies below 2^-63 is dropped.
  void Add(std::size_t i, double value) {
    const auto whole = static_cast<std::int64_t>(value);
    const auto fraction = static_cast<std::int64_t>((value - static_cast<double>(whole)) * kOne);
    sums_[i] += Fixed{static_cast<std::uint64_t>(whole)} << kFractionBits |
                static_cast<std::uint64_t>(fraction);
  }

  void AddWhole(std::size_t i, std::uint64_t value) { sums_[i] += Fixed{value} << kFractionBits; }

  // The nearest double.
  double operator[](std::size_t i) const { return static_cast<double>(sums_[i]) / kOne; }

  // Adds to size() x kLimbs words.
  void AddTo(std::span<std::uint64_t> limbs) const;

 private:
  using Fixed = __uint128_t;
  static constexpr unsigned kFractionBits = 63;
  static constexpr double kOne = 0x1p63;

  std::vector<Fixed> sums_;
};

}  // namespace edgewise
