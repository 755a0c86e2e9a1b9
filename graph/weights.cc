#include "graph/weights.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "common/allocations.h"
#include "common/errors.h"
#include "common/match.h"
#include "common/text.h"

namespace edgewise::graph {
namespace {

constexpr std::int64_t kRoundedFloatDigits = 15;
constexpr std::int64_t kMaxExactDigits = 19;
constexpr std::int64_t kHugeExponent = 1'000'000'000;  // Far outside the range of a double.

// The parts of "-12.50e3".
struct Notation {
  bool negative = false;
  std::string_view whole;
  std::string_view fraction;
  std::int64_t exponent = 0;
};

bool TakeOneOf(std::string_view& text, std::string_view characters) {
  const bool found = !text.empty() && characters.find(text.front()) != std::string_view::npos;
  if (found) text.remove_prefix(1);
  return found;
}

// Returns whether the sign, if there is one, is a minus.
bool TakeSign(std::string_view& text) { return !TakeOneOf(text, "+") && TakeOneOf(text, "-"); }

std::string_view TakeDigits(std::string_view& text) {
  const std::string_view digits(text.begin(), std::ranges::find_if_not(text, IsDigit));
  text.remove_prefix(digits.size());
  return digits;
}

std::optional<Notation> Scan(std::string_view text) {
  Notation number;
  number.negative = TakeSign(text);
  number.whole = TakeDigits(text);
  if (TakeOneOf(text, ".")) number.fraction = TakeDigits(text);
  if (number.whole.empty() && number.fraction.empty()) return std::nullopt;
  if (TakeOneOf(text, "eE")) {
    const bool negative = TakeSign(text);
    const std::string_view digits = TakeDigits(text);
    if (digits.empty()) return std::nullopt;
    for (const char c : digits) {
      number.exponent = std::min(number.exponent * 10 + (c - '0'), kHugeExponent);
    }
    if (negative) number.exponent = -number.exponent;
  }
  return text.empty() ? std::optional(number) : std::nullopt;
}

// The digits from the first to the last that is not 0, and the power of ten that goes with them.
struct Significand {
  std::uint64_t digits = 0;  // Wraps around when there are too many to be exact.
  std::int64_t length = 0;
  std::int64_t exponent = 0;
};

Significand SignificandOf(const Notation& number) {
  Significand result;
  std::int64_t zeros = 0;  // Seen since the last other digit.
  for (const std::string_view part : {number.whole, number.fraction}) {
    for (const char c : part) {
      if (c == '0') {
        zeros += result.length > 0 ? 1 : 0;
        continue;
      }
      result.length += zeros + 1;
      for (; zeros > 0; --zeros) result.digits *= 10;
      result.digits = result.digits * 10 + (c - '0');
    }
  }
  result.exponent = number.exponent - std::ssize(number.fraction) + zeros;
  return result;
}

// The weight in units of 10^exponent, unless that is above kMaxTotalUnits.
std::optional<std::int64_t> InUnits(const Decimal& weight, std::int32_t exponent) {
  if (weight.form != Decimal::Form::kExact) return std::nullopt;
  std::uint64_t units = weight.digits;
  for (std::int32_t e = weight.exponent; e > exponent && units != 0; --e) {
    if (units > kMaxTotalUnits / 10) return std::nullopt;
    units *= 10;
  }
  if (units > kMaxTotalUnits) return std::nullopt;
  return static_cast<std::int64_t>(units);
}

std::optional<ExactWeights> MakeExact(std::span<const Decimal> written) {
  std::optional<std::int32_t> finest;
  for (const Decimal& weight : written) {
    if (weight.digits != 0) finest = std::min(weight.exponent, finest.value_or(weight.exponent));
  }
  ExactWeights exact{.exponent = finest.value_or(0)};
  exact.values.reserve(written.size());
  PassThrough(exact.values.data());
  for (const Decimal& weight : written) {
    const std::optional<std::int64_t> units = InUnits(weight, exact.exponent);
    if (!units) return std::nullopt;
    exact.values.push_back(*units);
  }
  if (!TotalUnits(exact.values)) return std::nullopt;
  return exact;
}

}  // namespace

WeightKind KindOf(const Weights& weights) {
  return Match(
      weights, [](std::monostate) { return WeightKind::kNone; },
      [](const ExactWeights&) { return WeightKind::kExact; },
      [](const RoundedWeights&) { return WeightKind::kRounded; });
}

std::int32_t ExponentOf(const Weights& weights) {
  const auto* const exact = std::get_if<ExactWeights>(&weights);
  return exact != nullptr ? exact->exponent : 0;
}

std::optional<std::int64_t> TotalUnits(std::span<const std::int64_t> units) {
  std::int64_t total = 0;
  for (const std::int64_t value : units) {
    if (value > kMaxTotalUnits - total) return std::nullopt;
    total += value;
  }
  return total;
}

bool Decimal::operator<(const Decimal& other) const {
  if (nearest != other.nearest) return nearest < other.nearest;
  // Whole numbers above 2^53 can differ and yet share their nearest double.
  const std::int32_t finest = std::min(exponent, other.exponent);
  constexpr std::int64_t kInexact = std::numeric_limits<std::int64_t>::max();
  return InUnits(*this, finest).value_or(kInexact) < InUnits(other, finest).value_or(kInexact);
}

Decimal operator+(const Decimal& a, const Decimal& b) {
  if (a.nearest == 0 || b.nearest == 0) return a.nearest == 0 ? b : a;
  const std::int32_t finest = std::min(a.exponent, b.exponent);
  const std::optional<std::int64_t> a_units = InUnits(a, finest);
  const std::optional<std::int64_t> b_units = InUnits(b, finest);
  Decimal sum{.nearest = a.nearest + b.nearest};
  if (!a_units || !b_units) {
    const bool is_float =
        a.form == Decimal::Form::kRoundedFloat || b.form == Decimal::Form::kRoundedFloat;
    sum.form = is_float ? Decimal::Form::kRoundedFloat : Decimal::Form::kTooLong;
    return sum;
  }
  sum.digits = *a_units + *b_units;
  for (sum.exponent = finest; sum.digits % 10 == 0; sum.digits /= 10) ++sum.exponent;
  return sum;
}

bool IsDecimal(std::string_view text) { return Scan(text).has_value(); }

Decimal ParseWeight(std::string_view text) {
  const std::optional<Notation> number = Scan(text);
  if (!number) Reject("the weight {} is not a finite number such as 2, 0.5 or 1e-3", Quoted(text));
  const Significand significand = SignificandOf(*number);
  if (significand.length == 0) return {};
  if (number->negative)
    Reject("the weight {} is negative, but weights are lengths or strengths", Quoted(text));

  Decimal weight;
  const std::string_view unsigned_text = text.substr(text.starts_with('+') ? 1 : 0);
  fast_float::from_chars(unsigned_text.begin(), unsigned_text.end(), weight.nearest);
  if (!std::isnormal(weight.nearest)) {
    Reject("the weight {} is outside the range of a double; rescale the weights", Quoted(text));
  }
  if (significand.exponent < 0 && significand.length >= kRoundedFloatDigits) {
    weight.form = Decimal::Form::kRoundedFloat;
  } else if (significand.length > kMaxExactDigits) {
    weight.form = Decimal::Form::kTooLong;
  } else {
    weight.digits = significand.digits;
    weight.exponent = static_cast<std::int32_t>(significand.exponent);
  }
  return weight;
}

std::int64_t UnitsWithin(double length, std::int32_t exponent) {
  const std::string text = fmt::format("{}", length);
  const Significand significand = SignificandOf(Scan(text).value());
  Decimal cut{.digits = significand.digits,
              .exponent = static_cast<std::int32_t>(significand.exponent)};
  for (; cut.exponent < exponent; ++cut.exponent) cut.digits /= 10;
  return InUnits(cut, exponent).value_or(kMaxTotalUnits);
}

Weights ChooseWeights(std::span<const Decimal> written) {
  if (std::optional<ExactWeights> exact = MakeExact(written)) return std::move(*exact);
  RoundedWeights rounded;
  rounded.values.reserve(written.size());
  PassThrough(rounded.values.data());
  for (const Decimal& weight : written) rounded.values.push_back(weight.nearest);
  return rounded;
}

}  // namespace edgewise::graph
