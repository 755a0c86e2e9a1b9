// A plan, for people to read.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "coordinator/planner/plan.h"
#include "edgewise/job.h"

namespace edgewise::coordinator {

// What the coordinator does with the table of a step.
struct FinalStep {
  std::uint32_t step = 0;
  std::string what;
};

// Lines, each with its ending, for the stages that the steps are at. The compute tasks of a stage
// are shown as one.
std::vector<std::string> Explain(std::span<const StepSpec> steps, std::span<const FinalStep> then,
                                 const RankTable& ranks, ExplainFormat format);

}  // namespace edgewise::coordinator
