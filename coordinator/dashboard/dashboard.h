// Serves the dashboard and the metrics over HTTP. Nothing can be changed through it.
#pragma once

#include <memory>
#include <string>

#include "coordinator/coordinator.h"
#include "coordinator/rpc/access.h"
#include "protocol/address.h"

namespace edgewise::coordinator {

struct DashboardSite {
  protocol::Address address;    // Port 0 picks a free one.
  bool takes_any_port = false;  // If that one is in use.
  Access access;                // Only its TLS.
  std::string token;            // Empty to ask for none.
};

class Dashboard {
 public:
  // Is serving when it returns. Whether the site is safe to serve at is for the caller to check.
  Dashboard(const Coordinator& coordinator, const DashboardSite& site);
  ~Dashboard();

  // For those who know this machine as `host`.
  std::string Url(const std::string& host) const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace edgewise::coordinator
