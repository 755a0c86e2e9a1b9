// A worker's way to its coordinator.
#pragma once

#include <stop_token>

#include "common/bytes.h"
#include "protocol/messages.h"

namespace edgewise::worker {

// Any thread may call.
class CoordinatorLink {
 public:
  virtual ~CoordinatorLink() = default;

  // Does not fail: a lost coordinator is noticed by whoever listens to it.
  virtual void Send(const protocol::FromWorker& message) = 0;
  // Ends the worker with this error.
  virtual void Quit(const std::string& reason) = 0;

  // The bulk data that a task needs from the coordinator, and the result that it owes.
  virtual Bytes Fetch(const protocol::TaskKey& task, const std::stop_token& stop) = 0;
  virtual void Deliver(const protocol::TaskKey& task, Bytes result,
                       const std::stop_token& stop) = 0;
};

}  // namespace edgewise::worker
