#include "algorithms/betweenness/betweenness.h"

#include <algorithm>

#include "algorithms/betweenness/prepared.h"
#include "algorithms/betweenness/replica.h"
#include "algorithms/betweenness/request.h"
#include "common/match.h"

namespace edgewise {
namespace {

using betweenness::Request;

void CheckWeightsArePositive(const EdgeList& graph) {
  Match(
      graph.weights, [](std::monostate) {},
      [](const auto& weights) {
        const auto zero = std::ranges::find(weights.values, 0);
        if (zero == weights.values.end()) return;
        throw EdgeError(static_cast<EdgeId>(zero - weights.values.begin()),
                        "weighs 0, but betweenness needs lengths above 0; give it a length, or "
                        "merge its ends into one vertex");
      });
}

BatchedPlan PlanFor(RowKind rows) {
  return {
      .count_tasks =
          [rows](VertexId vertex_count, const Settings& settings) {
            return Request(rows, vertex_count, settings).task_count();
          },
      .prepare =
          [rows](const EdgeList& graph, const Settings& settings) {
            return Pack(betweenness::Prepare(graph, Request(rows, graph.vertex_count, settings)));
          },
      .open =
          [](std::span<const std::byte> bytes) {
            return betweenness::NewReplica(Unpack<betweenness::Prepared>(bytes));
          },
  };
}

}  // namespace

Algorithm EdgeBetweenness() {
  return {.name = "edge-betweenness",
          .summary = "For each edge, the share of all shortest paths that run along it",
          .rows = RowKind::kEdges,
          .column = "edge_betweenness",
          .options = Request::Options(RowKind::kEdges),
          .check_graph = CheckWeightsArePositive,
          .plan = PlanFor(RowKind::kEdges)};
}

Algorithm VertexBetweenness() {
  return {.name = "betweenness",
          .summary = "For each vertex, the share of all shortest paths that pass through it",
          .rows = RowKind::kVertices,
          .column = "betweenness",
          .options = Request::Options(RowKind::kVertices),
          .check_graph = CheckWeightsArePositive,
          .plan = PlanFor(RowKind::kVertices)};
}

}  // namespace edgewise
