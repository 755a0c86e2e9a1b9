#include "algorithms/travel/demand_rows.h"

#include <algorithm>
#include <array>

#include "algorithms/travel/decay.h"

namespace edgewise::algorithms::travel {
std::span<const double> DemandRows::Of(Batch batch, std::span<const VertexId> reached,
                                       std::span<const double> distances) {
  for (std::uint32_t position = 0; const VertexId v : reached) position_[v] = position++;
  const std::size_t count = reached.size() * width_;
  rows_.resize(std::max(rows_.size(), count + width_));  // With one for what is not reached.
  network_.demand.has_trips() ? FillWithTrips(batch, reached) : FillWithProducts(batch, reached);
  if (const double decay = network_.decay; decay > 0) {
    for (std::size_t i = 0; i < count; ++i) rows_[i] *= Decayed(decay * distances[i]);
  }
  return std::span(rows_).first(count);
}

void DemandRows::FillWithTrips(Batch batch, std::span<const VertexId> reached) {
  std::fill_n(rows_.begin(), reached.size() * width_, 0);
  ForEachTrip(batch, reached, [&](std::uint32_t lane, std::size_t position, double amount) {
    rows_[position * width_ + lane] += amount;
  });
}

void DemandRows::FillWithProducts(Batch batch, std::span<const VertexId> reached) {
  const Demand& demand = network_.demand;
  std::array<double, kMaxLanes> leaving{};
  for (std::uint32_t lane = 0; lane < batch.size; ++lane)
    leaving[lane] = demand.leaving[OriginOf(batch, lane)];
  for (double* row = rows_.data(); const VertexId v : reached) {
    const double arriving = demand.arriving[network_.original[v]];
    for (std::size_t lane = 0; lane < width_; ++lane) row[lane] = leaving[lane] * arriving;
    row += width_;
  }
  // Nobody travels to where they are, nor out and back to its other half.
  for (std::uint32_t lane = 0; lane < batch.size; ++lane) {
    rows_[lane * width_ + lane] = 0;
    rows_[EndOf(OriginOf(batch, lane), reached) * width_ + lane] = 0;
  }
}

}  // namespace edgewise::algorithms::travel
