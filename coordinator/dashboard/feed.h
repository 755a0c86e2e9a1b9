// The JSON that the dashboard's page draws. It is for that page alone, and may change with it.
#pragma once

#include <map>
#include <mutex>
#include <string>

#include "common/timing.h"
#include "coordinator/dashboard/summary.h"
#include "coordinator/overview.h"

namespace edgewise::coordinator {

// Any thread may call.
class Feed {
 public:
  Feed();

  std::string Describe(const Overview& overview);
  static std::string Describe(const Summary& summary);

 private:
  const Instant began_;           // Times are seconds since.
  const std::uint32_t instance_;  // Tells a page that the coordinator was restarted.
  std::mutex mutex_;
  std::map<std::string, EtaEstimator> paces_;  // Of the jobs that were running last time.
};

}  // namespace edgewise::coordinator
