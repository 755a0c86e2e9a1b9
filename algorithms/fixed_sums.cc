#include "algorithms/fixed_sums.h"

#include <cmath>
#include <utility>

namespace edgewise::algorithms {

using fixed_point::kLimbBits;
using fixed_point::kLimbs;

void FixedSums::EvenOut(std::span<const std::uint32_t> some) {
  fixed_point::Value total = 0;
  for (const std::uint32_t i : some) total += sums_[i];
  for (const std::uint32_t i : some) sums_[i] = total / some.size();
}

FixedSums& FixedSums::operator+=(const FixedSums& other) {
  for (std::size_t i = 0; i < size(); ++i) sums_[i] += other.sums_[i];
  return *this;
}

void FixedSums::Absorb(FixedSums& other) {
  for (std::size_t i = 0; i < size(); ++i) sums_[i] += std::exchange(other.sums_[i], 0);
}

std::vector<double> FixedSums::Doubles(std::size_t first, std::size_t count, int exponent) const {
  std::vector<double> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = std::ldexp((*this)[first + i], exponent);
  return values;
}

void FixedSums::AddLimbs(std::span<const std::uint64_t> limbs) {
  for (std::size_t i = 0; i < size() * kLimbs; ++i)
    sums_[i / kLimbs] += fixed_point::Value{limbs[i]} << (i % kLimbs * kLimbBits);
}

void FixedSums::AddTo(std::span<std::uint64_t> limbs) const {
  for (std::size_t i = 0; i < size() * kLimbs; ++i)
    limbs[i] += fixed_point::Limb(sums_[i / kLimbs], i % kLimbs);
}

}  // namespace edgewise::algorithms
