// A cluster's figures in the text format of Prometheus. The names are part of the interface.
#pragma once

#include <string>

#include "coordinator/overview.h"

namespace edgewise::coordinator {

std::string Metrics(const Overview& overview);

}  // namespace edgewise::coordinator
