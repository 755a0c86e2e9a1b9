#include "algorithms/girvan_newman/dendrogram.h"

#include <algorithm>
#include <utility>

#include "algorithms/communities/modularity.h"
#include "algorithms/numbering.h"

namespace edgewise::algorithms::girvan_newman {
namespace {

using communities::Volume;

std::vector<Volume> VolumesOf(const EdgeList& graph) {
  std::vector<Volume> volume(graph.vertex_count);
  const communities::Weight back = graph.directed ? 0 : 1;
  for (const Edge edge : graph.edges) {
    volume[edge.source] = volume[edge.source] + Volume{1, back};
    volume[edge.target] = volume[edge.target] + Volume{back, 1};
  }
  return volume;
}

}  // namespace

Dendrogram::Dendrogram(const EdgeList& graph, std::span<const EdgeId> left,
                       std::span<const EdgeId> removed)
    : parent_(graph.vertex_count),
      until_(graph.vertex_count, -1),
      counts_(removed.size() + 1),
      modularities_(counts_.size()) {
  std::vector<Volume> volume = VolumesOf(graph);
  std::vector<VertexId> size(graph.vertex_count, 1);
  std::int64_t count = graph.vertex_count;
  std::uint64_t expected = 0;
  for (const Volume one : volume) expected += one.out * one.in;
  const auto put_back = [&](EdgeId edge, std::int64_t level) {
    VertexId a = RootAt(graph.edges[edge].source, level);
    VertexId b = RootAt(graph.edges[edge].target, level);
    if (a == b) return;
    if (size[a] < size[b]) std::swap(a, b);
    parent_[b] = a;
    until_[b] = level;
    size[a] += size[b];
    expected += volume[a].out * volume[b].in + volume[a].in * volume[b].out;
    volume[a] = volume[a] + volume[b];
    --count;
  };

  const auto last = static_cast<std::int64_t>(removed.size());
  std::vector<double> expected_at(counts_.size());
  for (const EdgeId edge : left) put_back(edge, last);
  for (std::int64_t level = last; level >= 0; --level) {
    if (level < last) put_back(removed[level], level);
    counts_[level] = count;
    expected_at[level] = static_cast<double>(expected);
  }

  std::vector<double> parted_after(counts_.size());
  for (const Edge edge : graph.edges) ++parted_after[LastTogether(edge)];
  const communities::Modularity objective(
      communities::Weight{graph.edge_count()} * (graph.directed ? 1 : 2), graph.directed);
  double inside = graph.edge_count();
  for (std::size_t level = 0; level < counts_.size(); inside -= parted_after[level++])
    modularities_[level] = objective.Of(inside, expected_at[level]);
}

VertexId Dendrogram::RootAt(VertexId v, std::int64_t level) const {
  while (until_[v] >= level) v = parent_[v];
  return v;
}

// The links towards a root hold for ever fewer levels.
std::int64_t Dendrogram::LastTogether(Edge edge) const {
  for (auto level = static_cast<std::int64_t>(counts_.size()) - 1;;) {
    edge = {RootAt(edge.source, level), RootAt(edge.target, level)};
    if (edge.is_loop()) return level;
    level = std::max(until_[edge.source], until_[edge.target]);
  }
}

std::vector<VertexId> Dendrogram::CommunitiesAt(std::size_t level) const {
  std::vector<VertexId> roots(parent_.size());
  for (VertexId v = 0; v < roots.size(); ++v)
    roots[v] = RootAt(v, static_cast<std::int64_t>(level));
  NumberInOrder(roots, roots.size());
  return roots;
}

}  // namespace edgewise::algorithms::girvan_newman
