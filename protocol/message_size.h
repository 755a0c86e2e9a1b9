// How much goes in one message.
#pragma once

#include <cstddef>

namespace edgewise {

// A chunk is closed once it holds this much. gRPC refuses a message of over 4 MiB.
inline constexpr std::size_t kMessageBytes = std::size_t{1} << 20U;

// A part of a result is copied several times on its way, and at this size it stays in the cache.
inline constexpr std::size_t kPartBytes = kMessageBytes / 8;

// More than a number or the framing of a string takes on the wire.
inline constexpr std::size_t kValueBytes = 16;

}  // namespace edgewise
