// What a team of CUDA blocks needs in order to search from one batch of sources.
#pragma once

#include <cstddef>
#include <cstdint>

#include "algorithms/lanes/cuda/device_graph.h"
#include "device/cuda/team_memory.h"

namespace edgewise::algorithms {

// These lanes have come to this piece of a vertex.
struct alignas(8) Visit {
  std::uint32_t piece = 0;
  LaneMask lanes = 0;
};

// CUDA's atomics take this type, and not std::uint64_t.
using Word = unsigned long long;

// Each launch needs them at 0. A cache line to a team, so that teams do not hold each other up.
struct alignas(128) SearchCounters {
  std::uint32_t arrivals = 0;
  std::uint32_t touched = 0;
  std::uint32_t visits = 0;
  std::uint32_t reached = 0;
  Word nearest[2] = {};  // NOLINT(modernize-avoid-c-arrays): for device code
};

// A row has a cell for each of `width` lanes. A search leaves all that is filled here as it found
// it.
struct SearchMemory {
  static constexpr std::byte kUnreachedByte{0xff};

  SearchMemory() = default;
  SearchMemory(device::TeamMemory& memory, const DeviceGraph& graph, std::uint32_t lanes)
      : width(lanes) {
    const std::size_t n = graph.vertex_count();
    const LengthType type = graph.facts.length_type;
    const std::size_t cells = type == LengthType::kHops ? 0 : n * width;
    seen = memory.Take<LaneMask>(n, std::byte{0});
    coming = memory.Take<LaneMask>(n, std::byte{0});
    tight = memory.Take<LaneMask>(graph.head.size(), std::byte{0});
    touched = memory.Take<VertexId>(n);
    reached = memory.Take<std::uint32_t>(graph.pieces.size());
    visits = memory.Take<Visit>(graph.pieces.size() * width);
    level_end = memory.Take<std::uint32_t>(n);
    waiting = memory.Take<std::uint32_t>(cells, std::byte{0});
    const bool is_short = type == LengthType::kInt32;
    short_distances = memory.Take<std::uint32_t>(is_short ? cells : 0, kUnreachedByte);
    long_distances = memory.Take<Word>(is_short ? 0 : cells, kUnreachedByte);
  }

  constexpr std::size_t Cell(std::uint32_t row, std::uint32_t lane) const {
    return std::size_t{row} * width + lane;
  }

  std::uint32_t width = 1;
  device::PerTeam<SearchCounters> counters;
  device::PerTeam<LaneMask> seen;            // By vertex: the lanes that have come to it.
  device::PerTeam<LaneMask> coming;          // By vertex: those that will in the next level.
  device::PerTeam<LaneMask> tight;           // By arc: the lanes in which it is on a shortest path.
  device::PerTeam<VertexId> touched;         // The vertices with lanes coming.
  device::PerTeam<std::uint32_t> reached;    // The pieces of the vertices that were seen.
  device::PerTeam<Visit> visits;             // Level after level. A lane comes to a piece once.
  device::PerTeam<std::uint32_t> level_end;  // In `visits`.

  // Only with lengths, a row by vertex.
  device::PerTeam<std::uint32_t>
      waiting;  // The tight arcs into it that have not been followed yet.
  device::PerTeam<std::uint32_t> short_distances;
  device::PerTeam<Word> long_distances;
};

}  // namespace edgewise::algorithms
