// Numbers below 2^64, with 63 bits after the point.
#pragma once

#include <cstddef>
#include <cstdint>

namespace edgewise::algorithms::fixed_point {

using Value = __uint128_t;

inline constexpr unsigned kFractionBits = 63;
inline constexpr double kOne = 0x1p63;

// A value travels as 32-bit limbs in 64-bit words, which can be added up without carrying.
inline constexpr std::size_t kLimbs = 4;
inline constexpr std::size_t kLimbBits = 32;

constexpr Value OfWhole(std::uint64_t whole) { return Value{whole} << kFractionBits; }

// `value` is from 0 up to 2^63. What lies below 2^-63 is dropped.
constexpr Value Of(double value) {
  const auto whole = static_cast<std::int64_t>(value);
  const auto fraction = static_cast<std::int64_t>((value - static_cast<double>(whole)) * kOne);
  return OfWhole(whole) | static_cast<std::uint64_t>(fraction);
}

// Within a unit in the last place, and much quicker than the nearest double. `value` is below 2^63.
constexpr double Roughly(Value value) {
  constexpr Value kFraction = OfWhole(1) - 1;
  return static_cast<double>(static_cast<std::int64_t>(value >> kFractionBits)) +
         static_cast<double>(static_cast<std::int64_t>(value & kFraction)) / kOne;
}

constexpr std::uint32_t Limb(Value value, std::size_t i) {
  return static_cast<std::uint32_t>(value >> (i * kLimbBits));
}

}  // namespace edgewise::algorithms::fixed_point
