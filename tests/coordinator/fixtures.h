// Ranks and steps for the tests of the planner and the scheduler.
#pragma once

#include "coordinator/planner/plan.h"

namespace edgewise::test {

// Worker i has rank i, the name "w<i>" and one thread.
inline coordinator::RankTable Ranks(std::uint32_t size, Epoch epoch = Epoch{1}) {
  coordinator::RankTable ranks{.epoch = epoch};
  for (std::uint32_t i = 0; i < size; ++i)
    ranks.members.push_back({WorkerId{i}, {.name = fmt::format("w{}", i)}});
  return ranks;
}

inline coordinator::StepSpec StepOf(std::uint32_t task_count, std::uint64_t graph = 1,
                                    const std::string& algorithm = "walk") {
  return {"scores",
          {.algorithm = algorithm,
           .graph = GraphId{graph},
           .replica_key = algorithm,
           .estimate = {task_count}}};
}

inline coordinator::StepSpec StepOfKind(coordinator::StageKind kind, std::uint64_t graph = 1) {
  coordinator::StepSpec step = StepOf(1, graph);
  step.stage.kind = kind;
  return step;
}

}  // namespace edgewise::test
