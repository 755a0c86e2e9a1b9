#include "algorithms/betweenness/twins.h"

#include <algorithm>
#include <numeric>
#include <random>
#include <utility>

#include "graph/csr.h"

namespace edgewise::algorithms::betweenness {
namespace {

// A row or a vertex, by something that it may share with others.
using Keyed = std::vector<std::pair<std::uint64_t, std::uint32_t>>;

void ForEachRunOfSeveral(Keyed items, const auto& action) {
  std::ranges::sort(items);
  for (auto first = items.begin(); first != items.end();) {
    const auto last =
        std::find_if(first, items.end(), [&](auto item) { return item.first != first->first; });
    if (last - first > 1) action(std::span(first, last));
    first = last;
  }
}

// By vertex: the first of its twins, or itself. Twins either are all neighbours, or none are.
std::vector<VertexId> FirstTwins(const Remainder& graph, std::span<const Mass> whole_mass) {
  const Csr csr = graph::BuildCsr(graph.vertex_count(), graph.edges, /*directed=*/false);
  std::vector<std::uint64_t> code(graph.vertex_count());
  std::ranges::generate(code, std::mt19937_64());  // NOLINT(bugprone-random-generator-seed)
  Keyed apart;
  Keyed joined;
  for (const VertexId v : csr.vertices()) {
    const Mass mass = graph.mass[v];
    if (csr.degree(v) == 0 || mass.sources == 0 || mass != whole_mass[graph.original[v]]) continue;
    std::uint64_t hash = std::uint64_t{mass.sources} << 32U | mass.targets;
    for (const ArcId arc : csr.arcs(v)) hash += code[csr.head[arc]];
    apart.emplace_back(hash, v);
    joined.emplace_back(hash + code[v], v);
  }

  std::vector<VertexId> first(graph.vertex_count());
  std::iota(first.begin(), first.end(), 0);
  for (const bool are_joined : {false, true}) {
    const auto signature = [&](VertexId v) {
      std::vector<VertexId> heads(csr.head.begin() + csr.first_arc[v],
                                  csr.head.begin() + csr.first_arc[v + 1]);
      if (are_joined) heads.push_back(v);
      std::ranges::sort(heads);
      return std::pair(graph.mass[v], heads);
    };
    ForEachRunOfSeveral(are_joined ? joined : apart, [&](auto run) {
      const auto wanted = signature(run.front().second);
      for (const auto& [hash, v] : run.subspan(1)) {
        if (signature(v) == wanted) first[v] = run.front().second;
      }
    });
  }
  return first;
}

}  // namespace

void Orbits::EvenOut(FixedSums& sums) const {
  for (std::span rest = rows; const std::uint32_t size : sizes) {
    sums.EvenOut(rest.first(size));
    rest = rest.subspan(size);
  }
}

Orbits MergeTwins(Remainder& graph, std::span<const Mass> whole_mass, Credit credit) {
  const std::vector<VertexId>& first = graph.first_twin = FirstTwins(graph, whole_mass);
  std::vector<bool> is_twin(first.size());
  for (VertexId v = 0; v < first.size(); ++v) {
    if (first[v] == v) continue;
    is_twin[v] = is_twin[first[v]] = true;
    graph.mass[first[v]].sources += std::exchange(graph.mass[v].sources, 0);
  }

  Keyed rows;
  for (EdgeId id = 0; credit == Credit::kEdges && id < graph.edges.size(); ++id) {
    const auto [a, b] = graph.edges[id];
    if (a != b && (is_twin[a] || is_twin[b]))
      rows.emplace_back(
          std::uint64_t{std::min(first[a], first[b])} << 32U | std::max(first[a], first[b]), id);
  }
  for (VertexId v = 0; credit != Credit::kEdges && v < first.size(); ++v) {
    if (is_twin[v]) rows.emplace_back(first[v], graph.original[v]);
  }
  Orbits orbits;
  ForEachRunOfSeveral(std::move(rows), [&](auto run) {
    for (const auto& [key, row] : run) orbits.rows.push_back(row);
    orbits.sizes.push_back(static_cast<std::uint32_t>(run.size()));
  });
  return orbits;
}

}  // namespace edgewise::algorithms::betweenness
