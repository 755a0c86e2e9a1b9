// What the algorithms that take a demand have in common: their replica, and their tasks.
#pragma once

#include "algorithms/algorithm.h"
#include "algorithms/travel/network.h"

namespace edgewise::algorithms::travel {

using Ask = std::function<std::unique_ptr<Query>(const EdgeList&, const Settings&, Device&,
                                                 const std::stop_token&)>;

class GpuQuestion;

// What the searches of a network are for.
enum class Purpose : std::uint8_t { kDistances, kPaths, kClosures };

// Null unless the device is a GPU.
std::shared_ptr<const GpuQuestion> CopyToGpu(const Network& network, Purpose purpose,
                                             Device& device);
// The same, but else gives the network its arcs on the host. Either way its edges are spent.
std::shared_ptr<const GpuQuestion> Place(Network& network, Purpose purpose, Device& device);

// The replica is the graph as it is, so it serves all of them, and any demand.
BatchedPlan PlanOf(Ask ask);

// Gives `algorithm` a part with that plan, and this estimate in place of its own, for the settings
// that are uneven.
void LeaveUnevenTo(Ask ask, decltype(Algorithm::estimate) estimate, Algorithm& algorithm);

// What one of them needs, beside the network.
struct Appetite {
  std::uint64_t sums_for_a_radius = 0;
  std::uint64_t bytes_for_a_vertex = 0;  // In each thread.
};

PlanEstimate EstimateOf(const GraphInfo& graph, const Settings& settings, Appetite appetite);

// The summary of a run with trips, from the sum of those that its searches found no way for.
void AddSummary(const Network& network, double unrouted, Tables& tables);

}  // namespace edgewise::algorithms::travel
