// Finds the shortest paths from a batch of sources.
#pragma once

#include <cstdint>
#include <memory>
#include <stop_token>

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

// Both keep a reference to the graph. The first is for graphs without lengths.
std::unique_ptr<Search> NewLevelSearch(const LaneGraph& graph);
std::unique_ptr<Search> NewRowSearch(const LaneGraph& graph, std::uint32_t width);

inline std::unique_ptr<Search> NewSearch(const LaneGraph& graph, std::uint32_t width) {
  return graph.has_rows ? NewRowSearch(graph, width) : NewLevelSearch(graph);
}

// In a mesh, each vertex is on many levels of a batch. So a graph without lengths is given rows
// too, if it is as deep as one.
void UseRowsIfDeep(LaneGraph& graph, bool directed);

}  // namespace edgewise::algorithms
