#include "algorithms/betweenness/betweenness.h"

#include <algorithm>

#include "algorithms/betweenness/cells.h"
#include "algorithms/betweenness/cuda/query.h"
#include "algorithms/betweenness/prepared.h"
#include "algorithms/betweenness/query.h"
#include "algorithms/betweenness/request.h"
#include "algorithms/betweenness/self_test.h"
#include "algorithms/betweenness/uneven.h"
#include "algorithms/travel/options.h"
#include "algorithms/travel/plan.h"
#include "common/features.h"
#include "common/match.h"

namespace edgewise::algorithms::betweenness {
namespace {

// Raise it with any change to the reductions, to the order of sums, to the batches, or to how they
// are dealt among tasks.
constexpr int kPlanVersion = 3;
constexpr int kVersionOfTheFirstPlan = 2;

// The shared part is at its peak while the query is made. The tape is taken to have two steps for
// an arc, which is ample when the sources of a batch lie close.
MemoryNeed NeedOf(const GraphInfo& graph, std::uint64_t width) {
  const std::uint64_t vertices = graph.vertices;
  const std::uint64_t edges = graph.edges;
  const std::uint64_t arcs = graph.directed ? edges : 2 * edges;
  const std::uint64_t length = graph.weights == WeightKind::kNone ? 0 : 8;
  return {.shared = 160 * vertices + (56 + 4 * length) * edges + 3 * (12 + length) * arcs,
          .per_thread = (64 + (16 + std::max<std::uint64_t>(length, 2)) * width) * vertices +
                        40 * edges + (8 + 12 * std::min<std::uint64_t>(width, 2)) * arcs};
}

PlanEstimate EstimateOf(const GraphInfo& graph, const Request& request) {
  return {request.task_count(),
          fmt::format("version {}, width {}, {} tasks",
                      request.is_first_plan() ? kVersionOfTheFirstPlan : kPlanVersion,
                      request.batch_width(), request.task_count()),
          NeedOf(graph, request.batch_width())};
}

struct PrunedReplica final : Replica {
  explicit PrunedReplica(const Buffer& packed) : pruned(Unpack<Pruned>(packed.bytes())) {}

  const Pruned pruned;
};

BatchedPlan PlanFor(RowKind rows) {
  const auto prepare = [](EdgeList graph, const Settings&, Device& device,
                          const std::stop_token& stop) {
    return device.FromHost(Buffer(Pack(Prune(std::move(graph), stop))));
  };
  const auto open = [](const Buffer& packed, Device& device) {
    return std::make_unique<PrunedReplica>(device.ToHost(packed));
  };
  const auto ask = [rows](const std::shared_ptr<const Replica>& replica, const Settings& settings,
                          [[maybe_unused]] Device& device, const std::stop_token& stop) {
    const Pruned& pruned = dynamic_cast<const PrunedReplica&>(*replica).pruned;
    Preparation preparation =
        Prepare(pruned, Request(rows, pruned.graph.vertex_count, settings), stop);
    CheckNotStopped(stop);
    if (auto query = settings[kFirstPlan] ? nullptr : QueryByCellsIfItPays(preparation, stop))
      return query;
    if constexpr (kWithCuda) {
      if (Gpu* const gpu = device::AsGpu(device)) return QueryOnGpu(*gpu, std::move(preparation));
    }
    return QueryOnCpu(std::move(preparation));
  };
  return {.replica = "betweenness", .prepare = prepare, .open = open, .ask = ask};
}

// Fills in all that follows from the kind of its rows.
Algorithm Complete(Algorithm algorithm) {
  const RowKind rows = algorithm.tables.front().rows;
  algorithm.options = Request::Options(rows);
  algorithm.tables_for = [table = algorithm.tables.front()](const Settings& settings) {
    return travel::WithSummary({table.rows, travel::ByRadius(table.columns, settings)}, settings);
  };
  algorithm.estimate = [rows](const GraphInfo& graph, const Settings& settings) {
    return EstimateOf(graph, Request(rows, static_cast<VertexId>(graph.vertices), settings));
  };
  algorithm.plan = PlanFor(rows);
  travel::LeaveUnevenTo(std::bind_front(AskUneven, rows), std::bind_front(EstimateUneven, rows),
                        algorithm);
  algorithm.self_test = [name = algorithm.name, rows](Device& device) {
    SelfTest(name, rows, device);
  };
  return algorithm;
}

}  // namespace

Algorithm EdgeBetweenness() {
  return Complete({.name = "edge-betweenness",
                   .summary = "For each edge, the share of all shortest paths that run along it",
                   .tables = {{RowKind::kEdges, {{"edge_betweenness"}}}}});
}

Algorithm VertexBetweenness() {
  return Complete(
      {.name = "betweenness",
       .summary = "For each vertex, the share of all shortest paths that pass through it",
       .tables = {{RowKind::kVertices, {{"betweenness"}}}}});
}

}  // namespace edgewise::algorithms::betweenness
