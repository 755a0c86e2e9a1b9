// The jobs that a coordinator has accepted, with their checkpoints and results.
#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "coordinator/scheduler/scheduler.h"
#include "coordinator/steps/stages.h"

namespace edgewise::coordinator {

// Unlike Clock, it means the same after a restart.
using WallClock = std::chrono::system_clock;

struct JobRecord {
  JobId id{};
  std::string request_id;
  std::string description;
  BoundJob bound;                   // Only its outputs stay if it ends without a result.
  std::vector<StepCourse> courses;  // By step, until it ends.
  StepResults results;
  std::optional<JobStatus> final_status;
  WallClock::time_point ended;
  std::string loss;     // What could not be read after a restart.
  std::string warning;  // Of the last attempt to store something.
  bool lacks_stored_result = false;
  std::set<std::uint32_t> unstored;  // The steps whose course the archive lacks.
  Instant last_stored;

  Scheduler::Submitted ToSchedule() const;
  void NoteEnd(const Scheduler::JobEnded& end, WallClock::time_point now);
  // Both throw the job's error unless it is done. `output` may be empty if the job has only one.
  ResultTable ResultOf(const std::string& output) const;
  std::shared_ptr<const Subgraph> SubgraphOf(const std::string& step) const;
};

// How long jobs that have ended are kept.
struct Retention {
  Duration age = std::chrono::days(7);
  std::size_t count = 10'000;
};

class JobStore {
 public:
  JobRecord& Add(JobRecord job);
  // Call it once the job has its final status.
  void NoteEnded(const JobRecord& job) { by_end_.emplace(job.ended, job.id); }
  void Remove(JobId id);

  JobRecord& operator[](JobId id) { return jobs_.at(id); }
  JobRecord* Find(JobId id) { return jobs_.contains(id) ? &jobs_.at(id) : nullptr; }
  // Refuses an id that is not known.
  const JobRecord& Get(const std::string& id) const;
  // Null if there is none.
  const JobRecord* FindRequest(const std::string& request_id) const;
  // In the order of submission.
  const std::map<JobId, JobRecord>& all() const { return jobs_; }
  std::vector<JobId> Expired(const Retention& retention, WallClock::time_point now) const;

 private:
  std::map<JobId, JobRecord> jobs_;
  std::map<std::string, JobId> by_request_;
  std::set<std::pair<WallClock::time_point, JobId>> by_end_;
};

}  // namespace edgewise::coordinator
