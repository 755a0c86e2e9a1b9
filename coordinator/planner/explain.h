// A plan, for people to read.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "coordinator/planner/plan.h"
#include "edgewise/job.h"

namespace edgewise {

// Lines, each with its ending. The compute tasks of a step are shown as one.
std::vector<std::string> Explain(const Plan& plan, std::span<const StepSpec> steps,
                                 std::span<const JobOutput> outputs, const RankTable& ranks,
                                 ExplainFormat format);

}  // namespace edgewise
