// Counting paths in doubles.
#pragma once

namespace edgewise::algorithms::betweenness {

// Counting in a tiny power of two changes no rounding, and puts the lower half of a double's range
// to use. Between these bounds neither a count nor a share overflows or loses digits.
inline constexpr double kOnePath = 0x1p-900;
inline constexpr double kMostPaths = 0x1p900;

// As WideFloat has it.
constexpr double Product(double a, double b) { return a * b; }

}  // namespace edgewise::algorithms::betweenness
