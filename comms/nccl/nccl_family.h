// The NCCL links of one worker, which end together.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace edgewise::comms {

class NcclLink;

// An abort can wait until the ranks on the same host have aborted that communicator too. So they
// must hear of a failure first, and none may wait for one abort before it begins another.
struct NcclFamily {
  std::function<void(const std::string& reason)> before_abort;
  std::vector<NcclLink*> links;
};

}  // namespace edgewise::comms
