// The graph that lane searches run on, in the memory of a CUDA device.
#pragma once

#include <cstdint>
#include <span>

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

// In the order of the alternatives of LaneLengths.
enum class LengthType : std::uint8_t { kHops, kInt32, kInt64, kDouble };

struct DeviceGraph {
  struct Facts {
    double tie_tolerance = 0;
    double mean_length = 0;
    std::uint32_t hub_pieces = 0;
    LengthType length_type = LengthType::kHops;
    bool counts_zeros = false;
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
};

// With Thrust, as one buffer that can be sent to another device.
Buffer BuildDeviceGraph(Gpu& gpu, const LaneEdges& graph);

// The buffer must outlive the view.
DeviceGraph ViewDeviceGraph(Gpu& gpu, const Buffer& built);

}  // namespace edgewise::algorithms
