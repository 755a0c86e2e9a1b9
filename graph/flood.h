// Finds all that some vertices lead to.
#pragma once

#include <cstddef>
#include <vector>

#include "graph/csr.h"

namespace edgewise::graph {

// Appends to `found`, breadth first, the unseen vertices that it leads to. Marks all of it as seen.
inline void Flood(const Csr& csr, std::vector<VertexId>& found, std::vector<bool>& seen) {
  for (const VertexId v : found) seen[v] = true;
  for (std::size_t next = 0; next < found.size();) {
    for (const ArcId arc : csr.arcs(found[next++])) {
      const VertexId head = csr.head[arc];
      if (!seen[head]) found.push_back(head);
      seen[head] = true;
    }
  }
}

}  // namespace edgewise::graph
