// How much goes in one message.
#pragma once

#include <cstddef>

namespace edgewise {

// A chunk is closed once it holds this much. gRPC refuses a message of over 4 MiB.
inline constexpr std::size_t kMessageBytes = std::size_t{1} << 20U;

// More than a number or the framing of a string takes on the wire.
inline constexpr std::size_t kValueBytes = 16;

}  // namespace edgewise
