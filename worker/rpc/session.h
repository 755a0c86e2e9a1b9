// Runs a worker as a member of a cluster, over gRPC.
#pragma once

#include <stop_token>

#include "common/log.h"
#include "protocol/channel.h"
#include "worker/worker.h"

namespace edgewise::worker {

// When asked to stop, it hands its work back and returns. It also returns when the coordinator
// stops for good. Throws if the worker is refused or dismissed for a fault, or gives up on the
// coordinator.
void RunWorker(const WorkerConfig& config, const protocol::Dialer& dial, const Logger& log,
               const std::stop_token& stop);

}  // namespace edgewise::worker
