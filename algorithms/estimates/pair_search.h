// All shortest paths between two vertices, by searching from both ends until the searches meet.
// Each step is taken on the side where it is cheaper. In a small world that visits about the square
// root of the graph.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "algorithms/lanes/lane_graph.h"

namespace edgewise::algorithms::estimates {

// Work is counted in ticks, each of which is about a nanosecond of one core. They are made of
// counts, so that every machine decides alike.
using Ticks = double;

struct TwoWayGraph {
  explicit TwoWayGraph(EdgeList graph);

  const Csr& in() const { return directed ? reversed : out; }

  bool directed = false;
  EdgeId edge_count = 0;
  Csr out;
  Csr reversed;
  LaneLengths lengths;  // By edge.
};

struct PathArc {
  VertexId tail;
  VertexId head;
  EdgeId edge;
};

class PairSearch {
 public:
  virtual ~PairSearch() = default;

  // The arcs of all shortest paths, each after all that lead into its tail. Some others may come
  // with them, from which none of these leads on to the target. They last until the next run.
  virtual std::span<const PathArc> Run(VertexId source, VertexId target) = 0;

  std::uint64_t ticks = 0;  // Of all runs so far.
};

// Both keep a reference to the graph. Ties are those of the exact run.
std::unique_ptr<PairSearch> NewSearchByHops(const TwoWayGraph& graph);
std::unique_ptr<PairSearch> NewSearchByLengths(const TwoWayGraph& graph, double tie_tolerance);

}  // namespace edgewise::algorithms::estimates
