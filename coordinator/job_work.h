// What a job asks for, and how far each of its steps has come.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "coordinator/scheduler/scheduler.h"
#include "coordinator/steps/bound_job.h"
#include "coordinator/steps/stages.h"

namespace edgewise::coordinator {

// What it points to never changes, so a copy can be read without a lock.
struct JobWork {
  // Not begun.
  explicit JobWork(BoundJob job);

  bool has_begun(std::uint32_t step) const {
    return results[step] || courses[step].calls || courses[step].checkpoint;
  }
  bool has_begun() const;
  bool is_complete() const;

  Scheduler::Submitted ToSchedule(JobId id) const;
  // The subgraphs that are known so far.
  std::vector<GraphInfo> KnownGraphs() const;
  // From the summaries of the steps that have finished.
  std::vector<Figure> Figures() const;
  // In the user's own words, if an edge is to blame.
  Error Explain(const Scheduler::Failure& failure) const;

  // Both are for complete work. `output` may be empty if the job has only one.
  ResultTable ResultOf(const std::string& job, const std::string& output) const;
  const Subgraph& SubgraphOf(const std::string& job, const std::string& step) const;

  BoundJob bound;
  std::vector<StepCourse> courses;  // By step.
  StepResults results;
  bool is_from_before = false;  // It was under way when the last coordinator stopped.
  std::string key;              // The WorkKey, if the archive has needed it.
  std::string loss;             // What the archive could not read back.
};

}  // namespace edgewise::coordinator
