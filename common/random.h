// Random numbers that are the same with every standard library.
#pragma once

#include <cstdint>
#include <random>

namespace edgewise::inline common {

// Numbered draws: any one can be had without those before it. This is SplitMix64 (Steele, Lea and
// Flood 2014). A draw may serve as the key of more.
constexpr std::uint64_t Draw(std::uint64_t key, std::uint64_t number) {
  std::uint64_t bits = key + (number + 1) * 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 30U) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27U) * 0x94D049BB133111EB;
  return bits ^ bits >> 31U;
}

// The standard fixes what mt19937_64 yields, but not what its distributions make of that.
inline std::uint64_t UniformBelow(std::uint64_t bound, std::mt19937_64& random) {
  const std::uint64_t biased = -bound % bound;
  std::uint64_t value = random();
  while (value < biased) value = random();
  return value % bound;
}

}  // namespace edgewise::inline common
