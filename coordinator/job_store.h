// The jobs that a coordinator has accepted.
#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "coordinator/job_work.h"

namespace edgewise::coordinator {

// Unlike Clock, it means the same after a restart.
using WallClock = std::chrono::system_clock;

struct JobRecord {
  JobId id{};
  std::string request_id;
  // With its id, description and outputs from the start, and with all the rest once it has ended.
  JobStatus status;
  WallClock::time_point ended;
  // Once it has ended, only for as long as the archive cannot give it back.
  std::unique_ptr<JobWork> work;

  std::string warning;  // Of the last attempt to store something.
  bool lacks_stored_result = false;
  bool is_end_stored = false;
  std::set<std::uint32_t> unstored;  // The steps that are further than the archive has them.
  Instant last_stored;
  std::size_t reads = 0;  // Of an output, to its end.

  bool has_ended() const { return HasEnded(status.state); }
  bool is_done() const { return status.state == JobState::kDone; }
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
  // And this before it goes on again.
  void NoteRevived(const JobRecord& job) { by_end_.erase({job.ended, job.id}); }
  void Remove(JobId id);

  JobRecord& operator[](JobId id) { return jobs_.at(id); }
  JobRecord* Find(JobId id) { return jobs_.contains(id) ? &jobs_.at(id) : nullptr; }
  JobRecord* Find(const std::string& id) { return Find(Parse(id)); }
  // Refuses an id that is not known.
  const JobRecord& Get(const std::string& id) const;
  JobRecord& Get(const std::string& id) { return (*this)[std::as_const(*this).Get(id).id]; }
  // Null if there is none.
  const JobRecord* FindRequest(const std::string& request_id) const;
  // In the order of submission.
  const std::map<JobId, JobRecord>& all() const { return jobs_; }
  std::vector<JobId> Expired(const Retention& retention, WallClock::time_point now) const;
  // The oldest that has ended, for when room is short. A result that nobody has read is spared
  // while it is fresh, or the last.
  std::optional<JobId> FirstToGo(WallClock::time_point now) const;

 private:
  // That of no job, if it is not written as ids are.
  static JobId Parse(const std::string& id);

  std::map<JobId, JobRecord> jobs_;
  std::map<std::string, JobId> by_request_;
  std::set<std::pair<WallClock::time_point, JobId>> by_end_;
};

}  // namespace edgewise::coordinator
