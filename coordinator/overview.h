// A cluster at one instant, as the dashboard and the metrics show it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "coordinator/activity.h"
#include "edgewise/cluster.h"
#include "edgewise/graph.h"
#include "edgewise/job.h"

namespace edgewise::coordinator {

struct Overview {
  static constexpr std::size_t kMostEndedJobs = 25;

  Instant now;
  ClusterStatus cluster;
  std::uint64_t reserved_bytes = 0;  // On each worker, for the jobs that are running.
  std::vector<GraphInfo> graphs;     // Temporary ones too.
  std::vector<JobStatus> jobs;       // Latest first: all that have not ended, and a few that have.
  std::map<JobState, std::uint64_t> job_counts;
  std::map<std::string, Activity::Lane> lanes;
  std::uint64_t workers_lost = 0;
  std::vector<Activity::Span> spans;
  std::uint64_t spans_ever = 0;
};

}  // namespace edgewise::coordinator
