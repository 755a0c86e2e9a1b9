// The words that all parts of betweenness share, CUDA kernels included.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "algorithms/lanes/lane_graph.h"
#include "algorithms/vocabulary.h"

namespace edgewise::algorithms::betweenness {

// What a shortest path counts for.
enum class Credit : std::uint8_t { kEdges, kInnerVertices, kAllVertices };

// So many sources lead to a vertex, and so many targets are reached from it.
struct Mass {
  std::uint32_t sources = 0;
  std::uint32_t targets = 0;

  Mass operator+(Mass other) const { return {sources + other.sources, targets + other.targets}; }
  Mass operator-(Mass other) const { return {sources - other.sources, targets - other.targets}; }
  bool operator==(const Mass&) const = default;
};

constexpr std::uint64_t Pairs(std::uint32_t sources, std::uint32_t targets) {
  return std::uint64_t{sources} * targets;
}

// How often a batch counts a target that is searched as this source; see one_way.h.
constexpr std::uint32_t TimesCounted(VertexId source, Batch batch) {
  return (source >= batch.first ? 1 : 0) + (source >= batch.first + batch.size ? 1 : 0);
}

// In a directed graph only the searches can tell what lies outside a vertex of the core. They keep
// count in two sums for each, after those of the rows.

// The mass of the other sources that lead to `v`.
constexpr std::size_t SourcesSum(std::size_t row_count, VertexId v) {
  return row_count + 2 * std::size_t{v};
}

// The mass of the other targets that `v` reaches, if it was searched from.
constexpr std::size_t TargetsSum(std::size_t row_count, VertexId v) {
  return SourcesSum(row_count, v) + 1;
}

// What is left to search, as one reduction hands it to the next.
struct Remainder {
  VertexId vertex_count() const { return static_cast<VertexId>(mass.size()); }

  // Those that are gone have become loops, so the rest keep their numbers.
  std::vector<Edge> edges;
  std::vector<Mass> mass;            // By vertex: of itself, and of all that it stands for.
  std::vector<VertexId> original;    // By vertex: its number in the whole graph.
  std::vector<VertexId> first_twin;  // By vertex, if twins were merged.
};

}  // namespace edgewise::algorithms::betweenness
