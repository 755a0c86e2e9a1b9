#include "algorithms/call_stack.h"

#include <utility>

#include "algorithms/registry.h"

namespace edgewise::algorithms {
namespace {

const Algorithm& RunnerOf(const Stage& stage) {
  return FindStage(stage.algorithm).For(stage.settings);
}

Decision Decide(CallStack::Call& call, const EdgeList& graph, const Tables* last) {
  const Stage& own = call.stage;
  const auto& decide = std::get<StagedPlan>(RunnerOf(own).plan).decide;
  if (!own.subgraph) return decide(graph, own.settings, call.state, last);

  Decision next = decide(graph::Extract(graph, *own.subgraph), own.settings, call.state, last);
  if (Stage* const stage = std::get_if<Stage>(&next)) {
    stage->subgraph =
        stage->subgraph
            ? std::make_shared<const graph::Selection>(own.subgraph->Then(*stage->subgraph))
            : own.subgraph;
  }
  return next;
}

}  // namespace

std::variant<CallStack, Tables> Advance(CallStack stack, const EdgeList& graph, Tables last) {
  std::vector<CallStack::Call>& calls = stack.calls;
  const auto is_to_run = [&] { return !RunnerOf(stack.stage()).is_staged(); };
  ++stack.stages_done;
  bool has_returned = is_to_run();
  while (true) {
    if (has_returned) {
      if (calls.size() == 1) return last;
      if (calls.size() == 2) stack.progress = stack.stage().progress;
      calls.pop_back();
    }
    Decision next = Decide(calls.back(), graph, has_returned ? &last : nullptr);
    has_returned = std::holds_alternative<Tables>(next);
    if (has_returned) {
      last = std::get<Tables>(std::move(next));
      continue;
    }
    calls.push_back({std::get<Stage>(std::move(next))});
    if (is_to_run()) return stack;
  }
}

}  // namespace edgewise::algorithms
