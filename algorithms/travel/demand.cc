#include "algorithms/travel/demand.h"

#include <cmath>
#include <numeric>

#include "algorithms/travel/options.h"
#include "common/errors.h"

namespace edgewise::algorithms::travel {
namespace {

constexpr int kBitsOfAllDemand = 60;

// Rows of one vertex add up.
std::vector<double> WeightsAs(Demand::Role role, VertexId vertex_count, const Settings& settings) {
  const Settings::Rows* const rows = settings.Find(kVertexWeights);
  std::vector<double> weights(vertex_count, rows == nullptr ? 1 : 0);
  if (rows == nullptr) return weights;
  const auto& column = role == Demand::Role::kOrigin ? rows->numbers.front() : rows->numbers.back();
  for (std::size_t row = 0; const VertexId v : rows->vertices.front()) weights[v] += column[row++];
  return weights;
}

std::vector<double> OnlyOf(std::span<const VertexId> listed, const std::vector<double>& weights) {
  std::vector<double> kept(weights.size());
  for (const VertexId v : listed) kept[v] = weights[v];
  return kept;
}

void CheckFitsADouble(double total) {
  if (std::isfinite(total)) return;
  Reject("the demand adds up to more than a double holds; give its weights in a larger unit");
}

// Brings their total just under 2^bits, and returns the exponent that undoes that.
int Normalize(auto&& amounts, int bits) {
  const double total = std::accumulate(amounts.begin(), amounts.end(), 0.0);
  CheckFitsADouble(total);
  const int exponent = total > 0 ? std::ilogb(total) + 1 - bits : 0;
  for (double& amount : amounts) amount = std::ldexp(amount, -exponent);
  return exponent;
}

// Each is weighed by its two ends, which then have no more to say.
void AddTrips(const Settings::Rows& rows, Demand& demand) {
  const auto for_each_trip = [&](const auto& action) {
    for (std::size_t row = 0; const VertexId origin : rows.vertices[0]) {
      const VertexId destination = rows.vertices[1][row];
      const double amount =
          rows.numbers[0][row++] * demand.leaving[origin] * demand.arriving[destination];
      if (origin != destination && amount != 0) action(origin, Demand::Trip{destination, amount});
    }
  };
  std::vector<std::size_t>& first = demand.first_trip;
  first.resize(demand.leaving.size() + 1);
  for_each_trip([&](VertexId origin, Demand::Trip) { ++first[origin + 1]; });
  std::partial_sum(first.begin(), first.end(), first.begin());
  demand.trips.resize(first.back());
  std::vector<std::size_t> next = first;
  for_each_trip([&](VertexId origin, Demand::Trip trip) { demand.trips[next[origin]++] = trip; });
  demand.leaving = demand.arriving = std::vector<double>();
}

}  // namespace

Demand Demand::OfPairs(const EdgeList& graph, const Settings& settings) {
  const VertexId n = graph.vertex_count;
  const std::vector<VertexId> sources = ChooseSources(n, settings);
  Demand demand{OnlyOf(sources, WeightsAs(Role::kOrigin, n, settings)),
                WeightsAs(Role::kDestination, n, settings)};
  if (settings.Has(kTargets)) demand.arriving = OnlyOf(settings[kTargets], demand.arriving);
  if (settings.Has(kSamples) && n > 0) demand.per_sample = n / static_cast<double>(sources.size());

  if (const Settings::Rows* const rows = settings.Find(kTrips)) {
    AddTrips(*rows, demand);
    demand.exponent =
        Normalize(demand.trips | std::views::transform(&Trip::amount), kBitsOfAllDemand);
  } else {
    demand.exponent = Normalize(demand.leaving, kBitsOfAllDemand / 2) +
                      Normalize(demand.arriving, kBitsOfAllDemand / 2);
    demand.is_halved = !graph.directed;
  }
  CheckFitsADouble(std::ldexp(demand.per_sample, demand.exponent + kBitsOfAllDemand));
  return demand;
}

Demand Demand::OfOthers(const EdgeList& graph, const Settings& settings, Role role) {
  Demand demand{std::vector<double>(graph.vertex_count, 1),
                WeightsAs(role, graph.vertex_count, settings)};
  demand.exponent = Normalize(demand.arriving, 0);
  return demand;
}

}  // namespace edgewise::algorithms::travel
