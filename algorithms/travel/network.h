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

  VertexId size() const { return static_cast<VertexId>(original.size()); }

  // From so many of its own lengths to the user's unit; and from so much for each of those.
  double InWeights(double lengths) const { return unit.Times(lengths) / scale; }
  double PerWeight(double per_length) const { return reciprocal_unit.Times(per_length) * scale; }

  Demand demand;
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

// What one thread works out for each of its batches: the demand from each lane to each position.
class DemandRows {
 public:
  // Keeps the reference.
  DemandRows(const Network& network, std::size_t row_width)
      : network_(network), width_(row_width), position_(network.size()) {}

  // They last until the next call. `distances` are rows of the same shape, for the decay.
  std::span<const double> Of(Batch batch, std::span<const VertexId> reached,
                             std::span<const double> distances);

  // After that: the trips that have no way. `lanes_at` gives the lanes at a position.
  double Unrouted(Batch batch, std::span<const VertexId> reached, const auto& lanes_at) const {
    double unrouted = 0;
    ForEachTrip(batch, reached, [&](std::uint32_t lane, std::size_t position, double amount) {
      if (position == reached.size() || (lanes_at(position) & LaneBit(lane)) == 0)
        unrouted += amount;
    });
    return unrouted;
  }

 private:
  // Of the paths to a vertex of the whole graph. It is past the last, if none has come there.
  std::size_t EndOf(VertexId destination, std::span<const VertexId> reached) const {
    const VertexId v = network_.arrival[destination];
    const bool is_reached =
        v != Network::kNowhere && position_[v] < reached.size() && reached[position_[v]] == v;
    return is_reached ? position_[v] : reached.size();
  }

  void ForEachTrip(Batch batch, std::span<const VertexId> reached, const auto& action) const {
    for (std::uint32_t lane = 0; lane < batch.size; ++lane) {
      for (const auto [destination, amount] : network_.demand.TripsFrom(OriginOf(batch, lane)))
        action(lane, EndOf(destination, reached), amount);
    }
  }

  VertexId OriginOf(Batch batch, std::uint32_t lane) const {
    return network_.original[batch.first + lane];
  }

  void FillWithTrips(Batch batch, std::span<const VertexId> reached);
  void FillWithProducts(Batch batch, std::span<const VertexId> reached);

  const Network& network_;
  const std::size_t width_;
  std::vector<std::uint32_t> position_;  // By vertex. It is stale for one that was not reached.
  std::vector<double> rows_;
};

}  // namespace edgewise::algorithms::travel
