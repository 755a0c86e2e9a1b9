// Time, which only runs forward.
#pragma once

#include <chrono>

namespace edgewise::inline common {

using Clock = std::chrono::steady_clock;
using Instant = Clock::time_point;
using Duration = Clock::duration;

// Some thirty years, which no sum of times overflows with.
inline constexpr double kMostSeconds = 1e9;

constexpr double ToSeconds(Duration duration) {
  return std::chrono::duration<double>(duration).count();
}

constexpr Duration FromSeconds(double seconds) {
  return std::chrono::duration_cast<Duration>(std::chrono::duration<double>(seconds));
}

}  // namespace edgewise::inline common
