// A non-negative number with the digits of a double, and an exponent that path counts cannot
// outgrow.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "common/portable.h"

namespace edgewise::algorithms::betweenness {

// The exponent moves in large steps, so that neighbours mostly share it and add as plain doubles.
class WideFloat {
 public:
  WideFloat() = default;
  // `value` is from 1 to 2^256.
  EDGEWISE_HOST_DEVICE explicit WideFloat(double value) : WideFloat(value, 0) {}

  EDGEWISE_HOST_DEVICE friend WideFloat operator+(WideFloat a, WideFloat b) {
    if (a.steps_ == b.steps_) return {a.value_ + b.value_, a.steps_};
    if (a.steps_ < b.steps_) std::swap(a, b);
    return {a.value_ + Shift(b.value_, b.steps_ - a.steps_), a.steps_};
  }

  // `a` is at most 2^256, and `b` is not 0. Below 1, `a` leaves `value_` short of its range, which
  // costs no digit above 2^-500.
  EDGEWISE_HOST_DEVICE friend WideFloat operator/(double a, WideFloat b) {
    return a == 0 ? WideFloat() : WideFloat(a / b.value_, -b.steps_);
  }

  // As a double, which the product must fit.
  EDGEWISE_HOST_DEVICE friend double Product(WideFloat a, WideFloat b) {
    return Shift(a.value_ * b.value_, a.steps_ + b.steps_);
  }

 private:
  static constexpr int kStepBits = 256;
  static constexpr double kStep = 0x1p256;
  static constexpr std::int64_t kStepsOfZero = -(std::int64_t{1} << 48U);

  // `value` is at most one step out of range.
  EDGEWISE_HOST_DEVICE WideFloat(double value, std::int64_t steps) : value_(value), steps_(steps) {
    if (value >= kStep) {
      value_ /= kStep;
      ++steps_;
    } else if (value < 1) {
      value_ *= kStep;
      --steps_;
    }
  }

  EDGEWISE_HOST_DEVICE static double Shift(double value, std::int64_t steps) {
    if (steps == 0) return value;
    if (steps == -1) return value / kStep;
    return std::ldexp(value, kStepBits * static_cast<int>(std::max<std::int64_t>(steps, -8)));
  }

  double value_ = 0;  // The number is value_ x 2^(256 steps_), with value_ in [1, 2^256) or 0.
  std::int64_t steps_ = kStepsOfZero;
};

}  // namespace edgewise::algorithms::betweenness
