// The graph that lane searches run on, in the memory of a CUDA device.
#pragma once

#include <cstdint>
#include <type_traits>

#include "algorithms/lanes/lane_distances.h"
#include "algorithms/lanes/lane_graph.h"
#include "algorithms/vocabulary.h"
#include "device/cuda/gpu.h"

namespace edgewise::algorithms {

// A warp works on a piece of a vertex at a time. Most vertices are one piece, and a hub is many.
// The pieces depend on the graph alone, and so does the order in which their sums are added.
inline constexpr std::uint32_t kPieceArcs = 128;

struct alignas(16) Piece {
  VertexId vertex = 0;
  std::uint32_t index = 0;  // Which of the vertex's `count` pieces this is.
  std::uint32_t count = 1;
  std::uint32_t first_hub_piece = 0;  // Of a hub: how many pieces the hubs before it have.
  ArcId out_begin = 0;
  ArcId out_end = 0;
  std::uint32_t in_begin = 0;  // These two index DeviceGraph::in.
  std::uint32_t in_end = 0;
};

struct alignas(8) InArc {
  ArcId arc = 0;
  VertexId tail = 0;
};

// By levels of masks, or else with rows of distances of this type.
enum class SearchKind : std::uint8_t { kLevels, kInt32, kInt64, kDouble };

// A rough distance, by which a sweep orders its work.
using Ticks = std::uint32_t;
inline constexpr Ticks kTicksOfAMeanArc = 16;

// The least distance that is not within a radius, in each type.
struct Bound {
  Bound() = default;
  explicit Bound(Radius radius)
      : whole(Beyond<std::int64_t>(radius)), rounded(Beyond<double>(radius)) {}

  constexpr bool is_finite() const { return rounded < kFar<double>; }

  template <typename Length>
  constexpr Length As() const {
    if constexpr (std::is_floating_point_v<Length>) {
      return rounded;
    } else {
      return whole < kFar<Length> ? static_cast<Length>(whole) : kFar<Length>;
    }
  }

  std::int64_t whole = kFar<std::int64_t>;
  double rounded = kFar<double>;
};

// What the searches on a graph will be for.
struct SearchNeeds {
  std::uint32_t width = kMaxLanes;
  bool measures = false;    // They must have rows of distances.
  bool finds_paths = true;  // Else they stop at the distances.
  bool closes_edges = false;
  Radius horizon = kNoRadius;  // Only if they measure.
  // Edge e + this is the other way along edge e.
  EdgeId edge_count = graph::kMaxEdges;
};

struct DeviceGraph {
  struct Facts {
    SearchKind search = SearchKind::kLevels;
    bool counts_hops = false;
    bool is_local = false;  // Its levels are narrow however large it is.
    bool finds_paths = false;
    bool counts_zeros = false;
    bool has_negligible_length = false;
    std::uint32_t distance_bits = 32;  // If they are of kInt32, they fit in so many.
    std::uint32_t depth = 1;           // Roughly, in hops, unless it is local.
    std::uint32_t hub_pieces = 0;
    Ticks stride = 0;  // So far does the front of a sweep move at a time.
    double ticks_per_length = 0;
    double tie_tolerance = 0;
    Bound horizon;
  };

  Facts facts;
  DeviceSpan<const std::uint32_t> first_piece;  // By vertex, and one more.
  DeviceSpan<const Piece> pieces;
  DeviceSpan<const VertexId> head;  // By arc. Arcs are numbered as in the host's Csr.
  DeviceSpan<const EdgeId> edge;    // By arc.
  DeviceSpan<const InArc> in;       // By head, then by arc.
  // By arc. Those of another type are empty.
  DeviceSpan<const std::int32_t> int32_lengths;
  DeviceSpan<const std::int64_t> int64_lengths;
  DeviceSpan<const double> double_lengths;

  constexpr std::size_t vertex_count() const { return first_piece.size() - 1; }
  // Without any, the pieces are the vertices.
  constexpr bool has_hubs() const { return facts.hub_pieces != 0; }
};

// All but those of the pieces.
DeviceGraph::Facts FactsOf(const LaneEdges& graph, const SearchNeeds& needs);

// With Thrust, as one buffer that can be sent to another device.
Buffer BuildDeviceGraph(Gpu& gpu, const LaneEdges& graph, const SearchNeeds& needs);

// The buffer must outlive the view.
DeviceGraph ViewDeviceGraph(Gpu& gpu, const Buffer& built);

}  // namespace edgewise::algorithms
