// The rule by which detours are measured, on every kind of device.
#pragma once

#include <type_traits>

namespace edgewise::algorithms::vitality {

// How much longer the way to a vertex gets by an arc that has `offered` this distance for it.
template <typename Length>
constexpr Length Slack(Length offered, Length known, double tie_tolerance) {
  const Length slack = offered - known;
  if constexpr (std::is_floating_point_v<Length>) {
    if (slack <= known * tie_tolerance) return 0;
  }
  return slack;
}

}  // namespace edgewise::algorithms::vitality
