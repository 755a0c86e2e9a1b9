// Owns the handles of UCX, and configures it.
#pragma once

#include <ucp/api/ucp.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "common/bytes.h"

namespace edgewise::comms {

// Throws unless the status is UCS_OK.
void CheckUcx(ucs_status_t status, std::string_view action);

// A context with one worker, for tagged messages. Threads may take turns with it.
class UcxWorker {
 public:
  explicit UcxWorker(const std::vector<std::string>& interfaces);

  ucp_worker_h get() const { return worker_.get(); }
  Bytes Address() const;
  // Becomes readable when there is progress to make, if the worker was armed.
  int EventDescriptor() const;

  // Its TCP ports take no more connections. UCX itself would read whatever anybody sends there.
  void StopListening() const;

 private:
  std::unique_ptr<ucp_context, decltype(&ucp_cleanup)> context_{nullptr, ucp_cleanup};
  std::unique_ptr<ucp_worker, decltype(&ucp_worker_destroy)> worker_{nullptr, ucp_worker_destroy};
  std::vector<int> listeners_;  // UCX owns them.
};

}  // namespace edgewise::comms
