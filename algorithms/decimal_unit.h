// The unit that exact weights are counted in: a power of ten.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>

namespace edgewise::algorithms {

class DecimalUnit {
 public:
  explicit DecimalUnit(std::int64_t exponent) : divides_(exponent < 0) {
    constexpr std::int64_t kPastAllDoubles = 700;
    for (std::int64_t i = std::min(std::abs(exponent), kPastAllDoubles); i > 0; --i) power_ *= 10;
  }

  // Three tenths are 0.3, not 0.30000000000000004: where both operands are doubles, this rounds
  // once. Beyond that it may be off in the last place.
  double Times(long double count) const {
    const auto apply = [this](auto a, auto b) { return divides_ ? a / b : a * b; };
    if (count <= 0x1p53L && power_ <= 1e22L)
      return apply(static_cast<double>(count), static_cast<double>(power_));
    return static_cast<double>(apply(count, power_));
  }

 private:
  bool divides_;
  long double power_ = 1;
};

}  // namespace edgewise::algorithms
