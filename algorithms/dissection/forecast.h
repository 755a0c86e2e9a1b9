// Tells whether a dissection is quicker than the lanes alone. That is decided by counts and never
// by time, since the two add up in different orders, and the bytes must not depend on the machine.
#pragma once

#include <stop_token>

#include "algorithms/lanes/lane_graph.h"

namespace edgewise::algorithms::dissection {

// What can be told at a glance. The lanes would search from `source_count` vertices, `width` at a
// time. A narrow width stands for little memory, or for few sources.
bool MayPay(const LaneEdges& graph, VertexId source_count, std::uint32_t width);

struct Forecast {
  double Cost() const;  // In the terms of `lanes`.
  bool Pays() const;

  double reached = 0;    // By a batch of the lanes.
  double contested = 0;  // The share of those with more than one arc in, which a leaf would keep.
  double separator = 0;  // The share of all vertices in the top one, once that is known.
  double lanes = 1;      // Their cost, against that with lengths and from every vertex.
};

// From a few batches of the first `source_count` vertices.
Forecast Probe(const LaneGraph& graph, VertexId source_count, double margin,
               const std::stop_token& stop);

}  // namespace edgewise::algorithms::dissection
