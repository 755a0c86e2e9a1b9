// What a worker computes on.
#pragma once

#include <string>
#include <string_view>

namespace edgewise {

struct Device {
  std::string name;    // "cpu", or "cuda:0".
  std::string reason;  // Why this one.
};

// `request` is "auto", "cpu", "cuda" or "cuda:N". One that cannot be had is an error, never a
// fallback.
Device ChooseDevice(std::string_view request);

// "cuda" for "cuda:1". The workers of a cluster are of one kind.
constexpr std::string_view DeviceKind(std::string_view name) {
  return name.substr(0, name.find(':'));
}

}  // namespace edgewise
