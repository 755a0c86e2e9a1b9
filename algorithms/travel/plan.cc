#include "algorithms/travel/plan.h"

#include <cmath>

#include "algorithms/lanes/batches.h"
#include "algorithms/travel/cuda/question.h"
#include "algorithms/travel/options.h"
#include "common/features.h"

namespace edgewise::algorithms::travel {
namespace {

// Raise it with any change to the batches, to how they are dealt among tasks, or to the sums.
constexpr int kPlanVersion = 1;

struct WholeGraph final : Replica {
  explicit WholeGraph(const Buffer& packed) : graph(Unpack<EdgeList>(packed.bytes())) {}

  const EdgeList graph;
};

std::uint64_t RowsIn(const Settings::Rows* table) {
  return table != nullptr ? table->vertices.front().size() : 0;
}

}  // namespace

std::shared_ptr<const GpuQuestion> CopyToGpu([[maybe_unused]] const Network& network,
                                             [[maybe_unused]] Purpose purpose,
                                             [[maybe_unused]] Device& device) {
  if constexpr (kWithCuda) {
    // A detour may lead beyond the horizon.
    const bool closes = purpose == Purpose::kClosures;
    const SearchNeeds needs{.width = network.width,
                            .measures = closes || network.measures,
                            .finds_paths = purpose != Purpose::kDistances,
                            .closes_edges = closes,
                            .horizon = closes ? kNoRadius : network.horizon,
                            .edge_count = network.edge_count};
    if (Gpu* const gpu = device::AsGpu(device))
      return std::make_shared<GpuQuestion>(*gpu, network, needs);
  }
  return nullptr;
}

std::shared_ptr<const GpuQuestion> Place(Network& network, Purpose purpose, Device& device) {
  std::shared_ptr<const GpuQuestion> question = CopyToGpu(network, purpose, device);
  if (!question) network.BuildArcs();
  network.edges = {};
  return question;
}

BatchedPlan PlanOf(Ask ask) {
  return {
      .replica = "whole",
      .prepare = [](const EdgeList& graph, const Settings&, Device& device,
                    const std::stop_token&) { return device.FromHost(Buffer(Pack(graph))); },
      .open = [](const Buffer& packed,
                 Device& device) { return std::make_unique<WholeGraph>(device.ToHost(packed)); },
      .ask =
          [ask = std::move(ask)](const std::shared_ptr<const Replica>& replica,
                                 const Settings& settings, Device& device,
                                 const std::stop_token& stop) {
            return ask(dynamic_cast<const WholeGraph&>(*replica).graph, settings, device, stop);
          }};
}

void LeaveUnevenTo(Ask ask, decltype(Algorithm::estimate) estimate, Algorithm& algorithm) {
  algorithm.parts.push_back(
      {.name = algorithm.name + "/uneven", .plan = PlanOf(std::move(ask)), .serves = IsUneven});
  algorithm.estimate = [even = std::move(algorithm.estimate), uneven = std::move(estimate)](
                           const GraphInfo& graph, const Settings& settings) {
    return (IsUneven(settings) ? uneven : even)(graph, settings);
  };
}

// Batches may come out narrower than is assumed here, so few sources still get many tasks.
PlanEstimate EstimateOf(const GraphInfo& graph, const Settings& settings, Appetite appetite) {
  constexpr VertexId kLeastTasks = 64;
  const VertexId sources = SourceCount(static_cast<VertexId>(graph.vertices), settings);
  const std::uint32_t tasks =
      std::max(TaskCount(sources, BatchWidth(sources, settings)), std::min(sources, kLeastTasks));

  const auto* const closed = settings.Find(kNoThrough);
  const std::uint64_t vertices = graph.vertices + (closed != nullptr ? closed->size() : 0);
  const std::uint64_t arcs = graph.directed ? graph.edges : 2 * graph.edges;
  const std::uint64_t sums = appetite.sums_for_a_radius * RadiiOf(settings).size();
  const std::uint64_t rows = RowsIn(settings.Find(kTrips)) + RowsIn(settings.Find(kVertexWeights));
  return {tasks,
          fmt::format("travel {}, {} tasks", kPlanVersion, tasks),
          {.shared = 192 * vertices + 48 * graph.edges + 64 * arcs + 96 * sums + 64 * rows,
           .per_thread = appetite.bytes_for_a_vertex * vertices + 48 * arcs + 16 * sums}};
}

void AddSummary(const Network& network, double unrouted, Tables& tables) {
  const Demand& demand = network.demand;
  if (!demand.has_trips()) return;
  const double trips = std::ldexp(unrouted + network.stranded, demand.exponent) * demand.per_sample;
  tables.push_back(OneColumn({std::vector{trips}}));
}

}  // namespace edgewise::algorithms::travel
