// The NCCL links of one worker, which end together.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "common/clock.h"

namespace edgewise::comms {

class NcclLink;

// NCCL sets no bound on an abort, and until that ends its kernels may touch the callers' buffers.
// So the call can never return without it, and the only way out is for the process to end.
struct AbortLimit {
  Duration time{};
  std::function<void()> end_process;  // Is called on another thread, once that time has passed.
};

// An abort can wait until the ranks on the same host have aborted that communicator too. So they
// must hear of a failure first, and none may wait for one abort before it begins another.
struct NcclFamily {
  std::function<void(const std::string& reason)> before_abort;
  std::optional<AbortLimit> abort_limit;
  std::vector<NcclLink*> links;
};

}  // namespace edgewise::comms
