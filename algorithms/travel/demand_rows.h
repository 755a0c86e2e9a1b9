// The demand of one batch: from each lane to each position, after its decay.
#pragma once

#include <span>
#include <vector>

#include "algorithms/travel/network.h"

namespace edgewise::algorithms::travel {

// Each thread has its own.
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
