// What a file may ask of its reader, beside the limits of a graph itself. Each is far above real
// use, and is checked before the memory is taken.
#pragma once

#include <cstddef>
#include <cstdint>

namespace edgewise::graph {

// Also of one tag or comment in XML, and of one string in GML.
inline constexpr std::size_t kMaxLineBytes = std::size_t{16} << 20U;
// In formats that may put all neighbours of a vertex, or the whole graph, on one line.
inline constexpr std::size_t kMaxLongLineBytes = std::size_t{256} << 20U;
inline constexpr std::size_t kMaxCells = 100'000;

// Of XML elements, and of GML lists.
inline constexpr std::size_t kMaxNesting = 1000;
inline constexpr int kMaxArchiveNesting = 8;

// The vertices that a file may declare by a count alone, beyond two for each edge that it holds.
inline constexpr std::uint64_t kMaxUnlistedVertices = 50'000'000;

}  // namespace edgewise::graph
