// How a pair counts less with its distance.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "common/portable.h"

namespace edgewise::algorithms::travel {

// e^-x, by the same operations on every machine, which no mathematical library promises.
EDGEWISE_HOST_DEVICE inline double Decayed(double x) {
  constexpr double kLog2OfE = 1.4426950408889634;
  constexpr double kHighOfLn2 = 0x1.62e42feep-1;
  constexpr double kLowOfLn2 = 0x1.a39ef35793c76p-33;
  constexpr double kRounder = 0x1.8p52;  // Added to a number, it leaves that whole in the low bits.
  constexpr double kMost = 700;
  constexpr auto kTaylor = [] {
    std::array<double, 14> terms = {1};
    for (std::size_t k = 1; k < terms.size(); ++k) terms[k] = terms[k - 1] / static_cast<double>(k);
    return terms;
  }();

  const double shifted = x * kLog2OfE + kRounder;
  const double halvings = shifted - kRounder;
  const double rest = (halvings * kHighOfLn2 - x) + halvings * kLowOfLn2;
  double series = 0;
#ifdef __CUDACC__
#pragma unroll
#else
#pragma GCC unroll 14
#endif
  for (std::size_t k = 1; k <= kTaylor.size(); ++k) series = series * rest + kTaylor[kTaylor.size() - k];
  const auto power = std::bit_cast<double>((1023 - std::bit_cast<std::uint64_t>(shifted)) << 52U);
  // A mask, since the compiler takes lanes together only where it sees no branch.
  const std::uint64_t is_in_range = (std::bit_cast<std::uint64_t>(kMost - x) >> 63U) - 1;
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(series * power) & is_in_range);
}

}  // namespace edgewise::algorithms::travel
