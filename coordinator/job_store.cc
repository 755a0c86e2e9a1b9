#include "coordinator/job_store.h"

#include <algorithm>
#include <charconv>

#include "common/errors.h"
#include "common/text.h"

namespace edgewise::coordinator {

JobRecord& JobStore::Add(JobRecord job) {
  const JobId id = job.id;
  if (!job.request_id.empty()) by_request_[job.request_id] = id;
  return jobs_[id] = std::move(job);
}

void JobStore::Remove(JobId id) {
  const JobRecord job = std::move(jobs_.extract(id).mapped());
  by_request_.erase(job.request_id);
  by_end_.erase({job.ended, id});
}

const JobRecord* JobStore::FindRequest(const std::string& request_id) const {
  const auto found = by_request_.find(request_id);
  return found != by_request_.end() ? &jobs_.at(found->second) : nullptr;
}

std::vector<JobId> JobStore::Expired(const Retention& retention, WallClock::time_point now) const {
  std::vector<JobId> expired;
  for (const auto& [ended, id] : by_end_) {
    if (now - ended <= retention.age && by_end_.size() - expired.size() <= retention.count) break;
    expired.push_back(id);
  }
  return expired;
}

std::optional<JobId> JobStore::FirstToGo(WallClock::time_point now) const {
  constexpr Duration kTimeToFetch = std::chrono::seconds(10);
  for (const auto& [ended, id] : by_end_) {
    const JobRecord& job = jobs_.at(id);
    const bool was_read =
        job.is_done() && job.reads >= std::max<std::size_t>(job.status.outputs.size(), 1);
    if (was_read || (now - ended > kTimeToFetch && id != by_end_.rbegin()->second)) return id;
  }
  return std::nullopt;
}

JobId JobStore::Parse(const std::string& id) {
  std::uint64_t number = 0;
  std::from_chars(id.data(), id.data() + id.size(), number, 16);
  return ToString(JobId{number}) == id ? JobId{number} : JobId{};
}

const JobRecord& JobStore::Get(const std::string& id) const {
  const auto found = jobs_.find(Parse(id));
  if (found == jobs_.end()) {
    Fail(ErrorCode::kNotFound,
         "there is no job {}, or it has expired; `edgewise jobs` lists those there are",
         Quoted(id));
  }
  return found->second;
}

}  // namespace edgewise::coordinator
