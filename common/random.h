// Random numbers that are the same with every standard library.
#pragma once

#include <cstdint>
#include <random>

namespace edgewise::inline common {

// The standard fixes what mt19937_64 yields, but not what its distributions make of that.
inline std::uint64_t UniformBelow(std::uint64_t bound, std::mt19937_64& random) {
  const std::uint64_t biased = -bound % bound;
  std::uint64_t value = random();
  while (value < biased) value = random();
  return value % bound;
}

}  // namespace edgewise::inline common
