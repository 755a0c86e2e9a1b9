// The stages of a step: what the planner is told of one, and what workers fetch in order to run it.
#pragma once

#include "algorithms/call_stack.h"
#include "algorithms/checkpoint.h"
#include "coordinator/planner/plan.h"
#include "coordinator/steps/bound_job.h"

namespace edgewise::coordinator {

// How far a step has come. What it points to never changes, so a copy can be read without a lock.
struct StepCourse {
  std::shared_ptr<const algorithms::CallStack> calls;        // Null while it is at its first stage.
  std::shared_ptr<const algorithms::Checkpoint> checkpoint;  // Of the stage that it is at, or null.
  bool is_on_first_plan = false;  // Since it has taken up a checkpoint of that.

  std::uint64_t stages_done() const { return calls ? calls->stages_done : 0; }
};

// A step whose subgraph is not known yet needs no memory so far.
StageSpec SpecOf(JobId job, const BoundStep& step, const StepCourse& course);

// Without that, the checkpoint of a step would be misread.
std::string VersionOf(const BoundStep& step, const StepCourse& course);

// Both need the results that the step's subgraph does.
algorithms::CallStack CallsOf(const BoundStep& step, const StepCourse& course,
                              const StepResults& results);
// A partition, a mask, settings, a program's input or sums.
Parcel InputOfTask(const Task& task, const BoundStep& step, const StepCourse& course,
                   const StepResults& results);

}  // namespace edgewise::coordinator
