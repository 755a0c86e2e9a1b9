// Finds the shortest paths from a batch of sources.
#pragma once

#include <cstdint>
#include <memory>
#include <stop_token>
#include <vector>

#include "algorithms/lanes/lane_graph.h"
#include "algorithms/lanes/tape.h"

namespace edgewise::algorithms {

// A batch costs time in what it reaches, not in the size of the graph.
class Search {
 public:
  virtual ~Search() = default;

  // Replaces what is on the tape. It depends on the graph and the batch alone. Once stopped, it
  // throws, and is of no more use.
  virtual void Run(Batch batch, Tape& tape, const std::stop_token& stop) = 0;
};

struct Arrival {
  Position position;
  LaneMask lanes;
  std::uint32_t level;
};

// All keep a reference to the graph. The first two are for graphs without lengths, and the first
// leaves out `into_sinks`. If it is given a list, that has the arrivals of its last run.
std::unique_ptr<Search> NewLevelSearch(const LaneGraph& graph,
                                       std::vector<Arrival>* arrivals = nullptr);
std::unique_ptr<Search> NewSinkSearch(const LaneGraph& graph);
std::unique_ptr<Search> NewRowSearch(const LaneGraph& graph, std::uint32_t width,
                                     Radius horizon = kNoRadius);

inline std::unique_ptr<Search> NewSearch(const LaneGraph& graph, std::uint32_t width,
                                         Radius horizon = kNoRadius) {
  if (graph.has_rows) return NewRowSearch(graph, width, horizon);
  return graph.into_sinks.arc_count() > 0 ? NewSinkSearch(graph) : NewLevelSearch(graph);
}

// In hops, by one search of each component.
struct Depth {
  std::int64_t furthest = 0;   // That those searches went.
  std::int64_t most_hops = 0;  // That any could.
  bool is_deep = false;        // As a mesh is, and a small world is not.
};

Depth DepthOf(const Csr& csr, bool directed);

// In a mesh, each vertex is on many levels of a batch. So a graph without lengths is given rows
// too, if it is as deep as one and a batch has several lanes.
LaneGraph BuildForWidth(const LaneEdges& edges, std::uint32_t width);

// With rows in any case, for searches that go no further than the horizon.
LaneGraph BuildWithRows(const LaneEdges& edges, Radius horizon);

}  // namespace edgewise::algorithms
