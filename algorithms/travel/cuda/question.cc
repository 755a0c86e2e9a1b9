#include "algorithms/travel/cuda/question.h"

#include <algorithm>
#include <map>

namespace edgewise::algorithms::travel {
namespace {

void AddTripsFrom(VertexId origin, const Network& network, std::vector<DeviceTrip>& all) {
  std::map<VertexId, double> by_end;
  for (const auto [destination, amount] : network.demand.TripsFrom(network.original[origin]))
    by_end[network.arrival[destination]] += amount;
  for (const auto& [end, amount] : by_end) all.push_back({origin, end, amount});
}

Amounts AmountsOf(const Network& network) {
  const Demand& demand = network.demand;
  Amounts amounts{.radii = {}, .decay = network.decay};
  for (const Radius radius : network.radii) amounts.radii.emplace_back(radius);
  for (const VertexId v : network.original)
    amounts.vertices.push_back({demand.has_trips() ? 0 : demand.arriving[v], v});
  if (demand.has_trips()) amounts.first_trip = {0};
  for (VertexId origin = 0; origin < network.origin_count; ++origin) {
    amounts.leaving.push_back(demand.has_trips() ? 0 : demand.leaving[network.original[origin]]);
    if (!demand.has_trips()) continue;
    AddTripsFrom(origin, network, amounts.trips);
    amounts.first_trip.push_back(static_cast<std::uint32_t>(amounts.trips.size()));
  }
  return amounts;
}

}  // namespace

GpuQuestion::GpuQuestion(Gpu& gpu, const Buffer& graph, Sources sources, const Amounts& amounts)
    : gpu_(gpu),
      buffers_{graph},
      graph_(ViewDeviceGraph(gpu, graph)),
      sources_(sources),
      demand_{.leaving = Keep(amounts.leaving),
              .vertices = Keep(amounts.vertices),
              .first_trip = Keep(amounts.first_trip),
              .trips = Keep(amounts.trips),
              .radii = Keep(amounts.radii),
              .decay = amounts.decay,
              .depends_on_distance =
                  amounts.decay > 0 || std::ranges::any_of(amounts.radii, &Bound::is_finite)} {}

GpuQuestion::GpuQuestion(Gpu& gpu, const Network& network, const SearchNeeds& needs)
    : GpuQuestion(gpu, BuildDeviceGraph(gpu, network.edges, needs),
                  {network.origin_count, network.width, needs.closes_edges}, AmountsOf(network)) {}

}  // namespace edgewise::algorithms::travel
