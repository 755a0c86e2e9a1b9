// Groups sources into small balls, so that the searches of a batch nearly coincide.
#pragma once

#include <cstdint>
#include <vector>

#include "graph/csr.h"

namespace edgewise {

// Returns each source once, such that every run of `width` is a ball where the graph allows it.
// `neighbours` has an arc each way for every edge.
std::vector<VertexId> OrderInBalls(const Csr& neighbours, const std::vector<bool>& is_source,
                                   std::uint32_t width);

}  // namespace edgewise
