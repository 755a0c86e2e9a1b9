// The jobs that a coordinator has accepted, with their results. They last until it stops.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "coordinator/job_steps.h"
#include "coordinator/result_table.h"
#include "coordinator/scheduler/scheduler.h"

namespace edgewise {

struct JobRecord {
  JobId id{};
  std::string description;
  std::vector<BoundStep> steps;  // Let go of if the job ends without a result.
  std::vector<std::shared_ptr<const std::vector<double>>>
      values;  // By step, as they are delivered.
  std::optional<JobStatus> final_status;

  void NoteEnd(const Scheduler::JobEnded& ended);
  // Throws the job's error unless it is done. `output` may be empty if the job has only one.
  StepResult ResultOf(const std::string& output) const;
};

class JobStore {
 public:
  JobStore();

  JobRecord& Add(std::vector<BoundStep> steps);
  JobRecord& operator[](JobId id) { return jobs_.at(id); }
  // Refuses an id that is not known.
  const JobRecord& Get(const std::string& id) const;
  // In the order of submission.
  const std::map<JobId, JobRecord>& all() const { return jobs_; }

 private:
  std::map<JobId, JobRecord> jobs_;
  JobId last_id_;
};

}  // namespace edgewise
