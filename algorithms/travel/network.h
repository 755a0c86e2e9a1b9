// The graph as the lanes search it for a demand.
//
// Nothing is folded away, since a radius or a trip tells apart the vertices that a fold would make
// one. A vertex that no path may pass is split in two: one has its arcs out, and the other its arcs
// in. So no kernel knows of such vertices.
#pragma once

#include <vector>

#include "algorithms/decimal_unit.h"
#include "algorithms/lanes/lane_distances.h"
#include "algorithms/travel/demand.h"

namespace edgewise::algorithms::travel {

// Its vertices are numbered anew: origins first, and in batches.
struct Network {
  static constexpr VertexId kNowhere = ~VertexId{0};

  // With `must_measure`, its search has distances even if the options ask for none.
  Network(const EdgeList& whole, Demand wanted, const Settings& settings, bool must_measure,
          const std::stop_token& stop);

  // Makes `graph`, which only the host needs.
  void BuildArcs();

  VertexId size() const { return static_cast<VertexId>(original.size()); }

  // From so many of its own lengths to the user's unit; and from so much for each of those.
  double InWeights(double lengths) const { return unit.Times(lengths) / scale; }
  double PerWeight(double per_length) const { return reciprocal_unit.Times(per_length) * scale; }

  Demand demand;
  LaneEdges edges;  // Until the arcs are built from them, here or on a device.
  EdgeId edge_count = 0;  // Of the whole graph.
  bool measures = false;  // Whether its searches need distances.
  LaneGraph graph;                 // Its original edges are those of the whole graph.
  std::vector<VertexId> original;  // By vertex: its number in the whole graph.
  std::vector<VertexId> arrival;   // By that number: where paths to it end, or kNowhere.
  VertexId origin_count = 0;       // Of those with a way out.
  std::uint32_t width = 1;
  double stranded = 0;  // The trips of the other origins.

  DecimalUnit unit;  // A weight is a length times this, divided by the scale.
  DecimalUnit reciprocal_unit;
  double scale = 1;
  std::vector<Radius> radii;   // As the user ordered them.
  Radius horizon = kNoRadius;  // No search need go further.
  double decay = 0;            // For each length.
};

}  // namespace edgewise::algorithms::travel
