// Closeness over a dissection. Sums of distances fold with the graph, where those of their
// reciprocals would not.
#pragma once

#include <memory>

#include "algorithms/closeness/prepared.h"
#include "algorithms/dissection/dissection.h"

namespace edgewise::algorithms::closeness {

// Keeps both references. It runs on the host's cores, whatever the device.
std::unique_ptr<TaskRunner> NewCellRunner(const Prepared& prepared,
                                          const dissection::Dissection& dissection);

}  // namespace edgewise::algorithms::closeness
