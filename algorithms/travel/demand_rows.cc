#include "algorithms/travel/demand_rows.h"

#include <algorithm>
#include <array>
#include <bit>

namespace edgewise::algorithms::travel {
namespace {

// e^-x, by the same operations on every machine, which no mathematical library promises.
double Decayed(double x) {
  constexpr double kLog2OfE = 1.4426950408889634;
  constexpr double kHighOfLn2 = 0x1.62e42feep-1;
  constexpr double kLowOfLn2 = 0x1.a39ef35793c76p-33;
  constexpr double kRounder = 0x1.8p52;  // Added to a number, it leaves that whole in the low bits.
  constexpr double kMost = 700;
  constexpr auto kTaylor = [] {
    std::array<double, 14> terms = {1};
    for (std::size_t k = 1; k < terms.size(); ++k) terms[k] = terms[k - 1] / static_cast<double>(k);
    return terms;
  }();

  const double shifted = x * kLog2OfE + kRounder;
  const double halvings = shifted - kRounder;
  const double rest = (halvings * kHighOfLn2 - x) + halvings * kLowOfLn2;
  double series = 0;
#pragma GCC unroll 14
  for (std::size_t k = 1; k <= kTaylor.size(); ++k) series = series * rest + kTaylor.end()[-k];
  const auto power = std::bit_cast<double>((1023 - std::bit_cast<std::uint64_t>(shifted)) << 52U);
  // A mask, since the compiler takes lanes together only where it sees no branch.
  const std::uint64_t is_in_range = (std::bit_cast<std::uint64_t>(kMost - x) >> 63U) - 1;
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(series * power) & is_in_range);
}

}  // namespace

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
