// Sums in 128-bit fixed point. Their addition is associative, so neither the schedule nor the shape
// of a reduction can change a bit of a result.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "algorithms/fixed_point.h"

namespace edgewise::algorithms {

class FixedSums {
 public:
  FixedSums() = default;
  explicit FixedSums(std::size_t count) : sums_(count) {}
  explicit FixedSums(std::vector<fixed_point::Value> sums) : sums_(std::move(sums)) {}

  std::size_t size() const { return sums_.size(); }
  std::span<const fixed_point::Value> values() const { return sums_; }

  void Add(std::size_t i, double value) { sums_[i] += fixed_point::Of(value); }
  void AddExactly(std::size_t i, fixed_point::Value value) { sums_[i] += value; }
  void AddWhole(std::size_t i, std::uint64_t value) { sums_[i] += fixed_point::OfWhole(value); }
  // A sum that is added to just once can carry the bits of a double of any size.
  void Put(std::size_t i, double value) { AddWhole(i, std::bit_cast<std::uint64_t>(value)); }
  double Get(std::size_t i) const { return std::bit_cast<double>(Whole(i)); }

  // Gives each of these their mean.
  void EvenOut(std::span<const std::uint32_t> some);
  // Of the same size.
  FixedSums& operator+=(const FixedSums& other);
  // The same, but leaves the other at 0.
  void Absorb(FixedSums& other);

  // The nearest double.
  double operator[](std::size_t i) const {
    return static_cast<double>(sums_[i]) / fixed_point::kOne;
  }

  // Those of a run of the sums, times two to the exponent.
  std::vector<double> Doubles(std::size_t first, std::size_t count, int exponent = 0) const;

  // Rounded down.
  std::uint64_t Whole(std::size_t i) const {
    return static_cast<std::uint64_t>(sums_[i] >> fixed_point::kFractionBits);
  }

  // Both take the limbs of size() sums. The first carries them.
  void AddLimbs(std::span<const std::uint64_t> limbs);
  void AddTo(std::span<std::uint64_t> limbs) const;

  static auto Fields(auto& self) { return std::tie(self.sums_); }

 private:
  std::vector<fixed_point::Value> sums_;
};

}  // namespace edgewise::algorithms
