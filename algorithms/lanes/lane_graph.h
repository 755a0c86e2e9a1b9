// Searching from many sources at once, one to a lane (Then et al. 2014).
// This is the graph that such a search runs on, and the words that it is described in.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <tuple>
#include <variant>
#include <vector>

#include "algorithms/vocabulary.h"

namespace edgewise::algorithms {

using LaneMask = std::uint32_t;  // Bit i stands for lane i.
inline constexpr std::uint32_t kMaxLanes = 32;
inline constexpr LaneMask kAllLanes = ~LaneMask{0};

constexpr LaneMask LaneBit(std::uint32_t lane) { return LaneMask{1} << lane; }

void ForEachLane(LaneMask lanes, const auto& action) {
  for (; lanes != 0; lanes &= lanes - 1)
    action(static_cast<std::uint32_t>(std::countr_zero(lanes)));
}

// Sources are numbered so that a batch is a run of vertices: lane i starts at first + i.
struct Batch {
  VertexId first = 0;
  std::uint32_t size = 0;
};

// In the narrowest type that no distance can overflow. Without any, an arc is one hop.
using LaneLengths = std::variant<std::monostate, std::vector<std::int32_t>,
                                 std::vector<std::int64_t>, std::vector<double>>;

// What each kind of device builds its own arcs from. A loop makes none.
struct LaneEdges {
  VertexId vertex_count = 0;
  bool directed = false;
  std::vector<Edge> edges;
  LaneLengths lengths;       // By edge.
  double tie_tolerance = 0;  // For lengths that are doubles.
  // Whether some lengths are 0 and paths are counted, so that fewest_zeros.h must part their ties.
  bool counts_zeros = false;
};

// The arcs, on a CPU.
struct LaneGraph {
  Csr csr;         // Its edges are numbered anew, in the order of their first arcs.
  Csr into_sinks;  // If it has any, `csr` lacks these.
  std::vector<EdgeId> original_edge;  // By those numbers.
  LaneLengths lengths;                // By arc.
  double tie_tolerance = 0;
  bool counts_zeros = false;
  bool directed = false;
  bool has_rows = false;  // Whether it is searched with rows of distances, and not by levels.
  // Whether it is numbered nearly by the distance from any batch, so that none needs an order.
  bool is_nearest_first = false;

  static auto Fields(auto& self) {
    return std::tie(self.csr, self.into_sinks, self.original_edge, self.lengths, self.tie_tolerance,
                    self.counts_zeros, self.directed, self.has_rows, self.is_nearest_first);
  }
};

// Above every distance, and yet safe to add a length to.
template <typename Length>
inline constexpr Length kFar = Length{1} << (8 * sizeof(Length) - 2);
template <>
inline constexpr double kFar<double> = 0x1p1022;

// Vertex order[i] becomes i. The edges of vertices that are not in the order become loops.
void Renumber(std::span<Edge> edges, std::span<const VertexId> order, VertexId vertex_count);

// What rounded weights are multiplied by, to keep their sums finite: 1, or a power of two, which
// changes no rounding.
double ScaleOf(const graph::Weights& weights);

// Within this share of themselves, rounded distances tie unless the user says otherwise.
inline constexpr double kUsualTieTolerance = 1e-10;

// The lengths for a graph whose edges have these weights.
LaneLengths LengthsOf(const LaneEdges& graph, const graph::Weights& weights);

bool HasZero(const LaneLengths& lengths);

// No longer one of these lengths can be lost when it is added to a distance. One of 0 is not lost.
double NegligibleLength(std::span<const double> lengths);
bool HasNegligibleLength(std::span<const double> lengths);

// Of the edges that make arcs.
double MeanLength(const LaneEdges& graph);

LaneGraph BuildLaneGraph(const LaneEdges& graph);

// For a graph that is searched by levels. Does nothing unless many arcs lead to sinks.
void SetSinksApart(LaneGraph& graph);

}  // namespace edgewise::algorithms
