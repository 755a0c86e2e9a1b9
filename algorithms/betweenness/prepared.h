// The graph made ready for batches, as far as that is the same for every kind of device: first
// pruned, for any sources, and then reduced and numbered for those of one request.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "algorithms/betweenness/fold.h"
#include "algorithms/betweenness/request.h"
#include "algorithms/betweenness/scale.h"
#include "algorithms/betweenness/twins.h"
#include "algorithms/lanes/lane_graph.h"
#include "algorithms/vocabulary.h"

namespace edgewise::algorithms::betweenness {

// All that no option changes.
struct Pruned {
  EdgeList graph;  // The edges of the leaves have become loops, so the rest keep their numbers.
  std::vector<Folding::Leaf> leaves;
  Csr neighbours;                   // Both ways, and without `edge`.
  std::vector<VertexId> component;  // If undirected, by vertex: the first of its own.

  static auto Fields(auto& self) {
    return std::tie(self.graph, self.leaves, self.neighbours, self.component);
  }
};

Pruned Prune(EdgeList graph, const std::stop_token& stop = {});

// The vertices that are left to search after the reductions, numbered anew: sources first, and in
// batches.
struct Core {
  std::vector<VertexId> original;  // By vertex: its number in the whole graph.
  std::vector<Mass> mass;          // By vertex.
  // By vertex: the source that stands for it. Empty unless pairs are counted one way only.
  std::vector<VertexId> searched_as;
  VertexId source_count = 0;
  std::uint32_t width = 1;
  Credit credit = Credit::kEdges;

  std::vector<Batch> BatchesOf(std::span<const TaskShare> tasks) const;
};

struct Prepared {
  Core core;
  Folding folding;
  // If undirected, by vertex of the whole graph: the mass of the rest of its component.
  std::vector<Mass> outside;
  // If there are blocks and vertices are credited, by vertex: the paths from one block to another.
  std::vector<std::uint64_t> between_blocks;
  Orbits orbits;
  Scale scale;
  std::uint32_t row_count = 0;

  std::size_t sum_count() const;
  // From the sums of all batches to scores.
  Tables Finish(FixedSums sums) const;
};

struct Preparation {
  // Built at the first call, since a GPU has no use for them unless they may be dissected.
  LaneGraph& ArcsOnHost();

  Prepared prepared;
  LaneEdges edges;  // Between the vertices of the core. They keep the numbers of the whole graph's.
  std::optional<LaneGraph> arcs_on_host;
};

Preparation Prepare(const Pruned& pruned, const Request& request, const std::stop_token& stop = {});

}  // namespace edgewise::algorithms::betweenness
