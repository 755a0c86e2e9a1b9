// Edge weights, kept as exact decimals wherever that can be done.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <tuple>
#include <variant>
#include <vector>

#include "edgewise/graph.h"

namespace edgewise::graph {

// Twice the total fits in 63 bits, so no search can overflow.
inline constexpr std::int64_t kMaxTotalUnits = (std::int64_t{1} << 62U) - 1;

// Edge i weighs values[i] x 10^exponent.
struct ExactWeights {
  std::vector<std::int64_t> values;
  std::int32_t exponent = 0;

  bool operator==(const ExactWeights&) const = default;
  static auto Fields(auto& self) { return std::tie(self.values, self.exponent); }
};

struct RoundedWeights {
  std::vector<double> values;

  bool operator==(const RoundedWeights&) const = default;
  static auto Fields(auto& self) { return std::tie(self.values); }
};

// Every weight is finite, and none is negative.
using Weights = std::variant<std::monostate, ExactWeights, RoundedWeights>;

WeightKind KindOf(const Weights& weights);

// 0, unless they are exact.
std::int32_t ExponentOf(const Weights& weights);

// The sum of non-negative units, unless it is above kMaxTotalUnits.
std::optional<std::int64_t> TotalUnits(std::span<const std::int64_t> units);

// One weight as it was written.
struct Decimal {
  enum class Form : std::uint8_t {
    kExact,
    kRoundedFloat,  // Not whole, and with so many digits that a program must have printed it.
    kTooLong,       // Whole, but with more digits than 63 bits hold.
  };

  double nearest = 0;
  std::uint64_t digits = 0;  // If exact, the value is digits x 10^exponent.
  std::int32_t exponent = 0;
  Form form = Form::kExact;

  bool operator<(const Decimal& other) const;
};

// Exact if both are, and the digits fit. The nearest double may be infinite.
Decimal operator+(const Decimal& a, const Decimal& b);

// Whether `text` is a number in decimal notation, such as "-1", ".5" or "2e3".
bool IsDecimal(std::string_view text);

// Refuses anything but a non-negative decimal in the range of a double.
Decimal ParseWeight(std::string_view text);

// How many units of 10^exponent fit into the decimal that `length` prints as, up to kMaxTotalUnits.
std::int64_t UnitsWithin(double length, std::int32_t exponent);

// Exact weights if all are exact and their total fits; else the nearest doubles.
Weights ChooseWeights(std::span<const Decimal> written);

}  // namespace edgewise::graph
