// What a team of CUDA blocks needs in order to search from one batch of sources.
#pragma once

#include <algorithm>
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

// A visit that is not kept.
struct alignas(16) Turn {
  std::uint32_t piece = 0;
  LaneMask lanes = 0;
  LaneMask needed = 0;  // In a backward order.
};

// A vertex in a sweep.
struct alignas(16) Waking {
  LaneMask lanes = 0;  // That were lowered since it last left.
  Ticks urgency = 0;   // The complement of when it is due.
  std::uint32_t is_far = 0;
  std::uint32_t sweep = 0;  // The last of the batch in which it has left, counted from 1.
};

// A vertex in a backward order.
struct alignas(16) Readiness {
  LaneMask left = 0;  // That have yet to leave it.
  LaneMask ready = 0;
  LaneMask needed = 0;
  LaneMask leading_on = 0;  // That have a tight arc out of it.
};

// For so many rounds at most, a vertex of a backward order waits for the rest of its lanes.
inline constexpr std::uint32_t kPatience = 8;

// CUDA's atomics take this type, and not std::uint64_t.
using Word = unsigned long long;

// Each launch needs them at 0. A cache line to a team, so that teams do not hold each other up.
struct alignas(128) SearchCounters {
  std::uint32_t arrivals = 0;
  std::uint32_t near = 0;
  std::uint32_t far = 0;
  std::uint32_t other_far = 0;
  std::uint32_t turns = 0;
  std::uint32_t visits = 0;
  std::uint32_t reached = 0;
  std::uint32_t of_kernel = 0;  // For a list of its own.
  Word most_urgent = 0;
};

// A row for each vertex, with a cell for each lane. In cells of 8 bits, a row is a single sector of
// the device's memory.
template <typename Bits>
struct PackedRows {
  PackedRows() = default;
  PackedRows(device::TeamMemory& memory, std::size_t rows, std::uint32_t width, std::uint32_t bits,
             std::byte fill)
      : cell_bits(bits),
        row_words(static_cast<std::uint32_t>((width * bits - 1) / (8 * sizeof(Bits)) + 1)),
        words(memory.Take<Bits>(rows * row_words, fill)) {}

  std::uint32_t cell_bits = 8 * sizeof(Bits);
  std::uint32_t row_words = 0;
  device::PerTeam<Bits> words;
};

inline constexpr std::byte kFarByte{0xff};

// Of the kind that the graph's lengths need. They begin at kFar.
struct AnyDistances {
  AnyDistances() = default;
  AnyDistances(device::TeamMemory& memory, const DeviceGraph& graph, std::uint32_t width,
               std::uint32_t short_bits) {
    if (graph.facts.search == SearchKind::kInt32) {
      short_rows = {memory, graph.vertex_count(), width, short_bits, kFarByte};
    } else {
      long_rows = {memory, graph.vertex_count(), width, 64, kFarByte};
    }
  }

  PackedRows<std::uint32_t> short_rows;
  PackedRows<Word> long_rows;
};

// A search leaves all that is filled here as it found it.
struct SearchMemory {
  SearchMemory() = default;
  SearchMemory(device::TeamMemory& memory, const DeviceGraph& graph, std::uint32_t lanes)
      : width(lanes) {
    const std::size_t n = graph.vertex_count();
    const bool has_rows = graph.facts.search != SearchKind::kLevels;
    near = memory.Take<VertexId>(n);
    reached = memory.Take<std::uint32_t>(graph.pieces.size());
    if (!has_rows || graph.facts.finds_paths) {
      coming = memory.Take<LaneMask>(n, std::byte{0});
      tight = memory.Take<LaneMask>(graph.head.size(), std::byte{0});
      visits = memory.Take<Visit>(graph.pieces.size() * width);
      level_end = memory.Take<std::uint32_t>(n * (has_rows ? std::min(width, kPatience + 1) : 1));
    }
    if (!has_rows) {
      seen = memory.Take<LaneMask>(n, std::byte{0});
      return;
    }
    distances = {memory, graph, width, graph.facts.distance_bits};
    waking = memory.Take<Waking>(n, std::byte{0});
    turns = memory.Take<Turn>(graph.pieces.size());
    far = memory.Take<VertexId>(n);
    other_far = memory.Take<VertexId>(n);
    if (!graph.facts.finds_paths) return;
    if (graph.facts.counts_zeros) zeros = {memory, n, width, 32, kFarByte};
    arc_counts = {memory, n, width, graph.has_hubs() ? 32U : 8U, std::byte{0}};
    readiness = memory.Take<Readiness>(n, std::byte{0});
  }

  // In rows that are not packed.
  constexpr std::size_t Cell(std::uint32_t row, std::uint32_t lane) const {
    return std::size_t{row} * width + lane;
  }

  std::uint32_t width = 1;
  device::PerTeam<SearchCounters> counters;
  device::PerTeam<LaneMask> coming;  // By vertex: the lanes that a flood brings to it next.
  device::PerTeam<LaneMask> tight;   // By arc: the lanes in which it is on a shortest path.
  device::PerTeam<VertexId> near;
  device::PerTeam<std::uint32_t> reached;    // Pieces.
  device::PerTeam<Visit> visits;             // Level after level. A lane comes to a piece once.
  device::PerTeam<std::uint32_t> level_end;  // In `visits`.

  // Only for a search by levels.
  device::PerTeam<LaneMask> seen;  // By vertex: the lanes that have come to it.

  // Only for one with rows.
  AnyDistances distances;
  PackedRows<std::uint32_t> zeros;
  PackedRows<std::uint32_t> arc_counts;
  device::PerTeam<Waking> waking;
  device::PerTeam<Readiness> readiness;
  device::PerTeam<Turn> turns;
  device::PerTeam<VertexId> far;
  device::PerTeam<VertexId> other_far;
};

}  // namespace edgewise::algorithms
