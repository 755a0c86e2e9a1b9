#include "algorithms/strong_components/tarjan.h"

#include <algorithm>

namespace edgewise::algorithms::strong_components {

std::vector<VertexId> Tarjan(const Csr& csr) {
  constexpr VertexId kUnseen = 0;
  constexpr VertexId kClosed = ~VertexId{0};
  struct Visit {
    VertexId vertex;
    VertexId height;  // On `open`, from 1.
    ArcId next;
  };

  std::vector<VertexId> leader(csr.vertex_count());
  std::vector<VertexId> lowest(csr.vertex_count(), kUnseen);  // The least height that it leads to.
  std::vector<VertexId> open;
  std::vector<Visit> path;
  const auto enter = [&](VertexId v) {
    open.push_back(v);
    lowest[v] = static_cast<VertexId>(open.size());
    path.push_back({v, lowest[v], csr.first_arc[v]});
  };
  for (const VertexId start : csr.vertices()) {
    if (lowest[start] == kUnseen) enter(start);
    while (!path.empty()) {
      auto& [v, height, next] = path.back();
      if (next == csr.first_arc[v + 1]) {
        for (const bool leads = lowest[v] == height; leads && open.size() >= height;
             open.pop_back()) {
          leader[open.back()] = v;
          lowest[open.back()] = kClosed;
        }
        path.pop_back();
      } else if (const VertexId head = csr.head[next]; lowest[head] == kUnseen) {
        enter(head);  // This arc comes up again once that is done.
      } else {
        lowest[v] = std::min(lowest[v], lowest[head]);
        ++next;
      }
    }
  }
  return leader;
}

}  // namespace edgewise::algorithms::strong_components
