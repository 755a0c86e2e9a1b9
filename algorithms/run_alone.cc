#include "algorithms/run_alone.h"

#include <numeric>

#include "algorithms/call_stack.h"
#include "algorithms/partitioned/round_loop.h"
#include "algorithms/registry.h"
#include "common/match.h"
#include "comms/local/lone_communicator.h"

namespace edgewise::algorithms {
namespace {

GraphInfo InfoOf(const EdgeList& graph) {
  return {"", graph.vertex_count, graph.edge_count(), graph.directed, graph::KindOf(graph.weights)};
}

Tables RunBatches(const Algorithm& algorithm, const EdgeList& graph, const Settings& settings,
                  Device& device) {
  const std::unique_ptr<Query> query = AskAlone(algorithm, graph, settings, device);
  const std::uint32_t count = algorithm.estimate(InfoOf(graph), settings).task_count;
  std::vector<TaskShare> tasks(count);
  for (std::uint32_t index = 0; index < count; ++index) tasks[index] = {index, count};
  FixedSums sums(query->sum_count());
  query->NewRunner()->RunAndFlush(tasks, sums);
  return query->Finish(std::move(sums));
}

Tables RunRounds(const Stage& stage, const EdgeList& graph, Device& device) {
  const std::unique_ptr<comms::Communicator> nobody = comms::NewLoneCommunicator(device);
  const Peers peers(device, *nobody, *nobody);
  ProgramInput input{stage.settings, std::vector<Index>(graph.vertex_count)};
  std::iota(input.id_order.begin(), input.id_order.end(), 0);
  return RoundLoop(peers, 1).RunStage(stage.algorithm, graph, input);
}

Tables RunStage(const Stage& stage, const EdgeList& graph, Device& device) {
  const Algorithm& algorithm = FindStage(stage.algorithm);
  return Match(
      algorithm.For(stage.settings).plan, [](const StagedPlan&) { return Tables(); },
      [&](const RootPlan& plan) { return plan.run(graph, stage.settings, {}); },
      [&](const BatchedPlan&) { return RunBatches(algorithm, graph, stage.settings, device); },
      [&](const PartitionedPlan&) { return RunRounds(stage, graph, device); });
}

}  // namespace

std::unique_ptr<Query> AskAlone(const Algorithm& algorithm, const EdgeList& graph,
                                const Settings& settings, Device& device) {
  const auto& plan = std::get<BatchedPlan>(algorithm.For(settings).plan);
  return plan.ask(plan.open(plan.prepare(graph, plan.ShapeOf(settings), device, {}), device),
                  settings, device, {});
}

Settings Fitted(std::string_view algorithm, const EdgeList& graph, Settings settings,
                std::optional<std::uint64_t> top) {
  if (const auto& fit = FindAlgorithm(algorithm).fit) fit({InfoOf(graph), top}, settings);
  return settings;
}

Tables RunAlone(std::string_view algorithm, const EdgeList& graph, const Settings& settings,
                Device& device) {
  std::variant<CallStack, Tables> now = CallStack{{{{std::string(algorithm), settings}}}};
  while (CallStack* const stack = std::get_if<CallStack>(&now)) {
    const Stage& stage = stack->stage();
    Tables last =
        RunStage(stage, stage.subgraph ? graph::Extract(graph, *stage.subgraph) : graph, device);
    now = Advance(std::move(*stack), graph, std::move(last));
  }
  return std::get<Tables>(std::move(now));
}

}  // namespace edgewise::algorithms
