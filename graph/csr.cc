#include "graph/csr.h"

#include <numeric>

namespace edgewise::graph {

Csr BuildCsr(VertexId vertex_count, std::span<const Edge> edges, bool directed) {
  const auto for_each_arc = [&](auto visit) {
    for (EdgeId id = 0; id < edges.size(); ++id) {
      if (edges[id].is_loop()) continue;
      visit(edges[id].source, edges[id].target, id);
      if (!directed) visit(edges[id].target, edges[id].source, id);
    }
  };

  Csr csr;
  csr.first_arc.resize(vertex_count + 1);
  for_each_arc([&](VertexId tail, VertexId, EdgeId) { ++csr.first_arc[tail + 1]; });
  std::partial_sum(csr.first_arc.begin(), csr.first_arc.end(), csr.first_arc.begin());

  csr.head.resize(csr.arc_count());
  csr.edge.resize(csr.arc_count());
  std::vector<ArcId> next = csr.first_arc;
  for_each_arc([&](VertexId tail, VertexId head, EdgeId edge) {
    const ArcId arc = next[tail]++;
    csr.head[arc] = head;
    csr.edge[arc] = edge;
  });
  return csr;
}

}  // namespace edgewise::graph
