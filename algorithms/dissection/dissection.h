// Searches from every vertex of a road network in far less than vertices x arcs time.
//
// Each source is searched once, by the lanes, but on a graph that shrinks as a nested dissection
// closes in on it. To recurse on contracted shortest-path trees is from Das, Kipouridis, Probst
// Gutenberg and Wulff-Nilsen (2022), who find distances from one face of a planar graph.
//
//   separator.h  cuts a graph in two
//   cell.h       splits a set of sources at such cuts
//   stage.h      shrinks the graph for one cell, by what the searches from its exits have found
//   forecast.h   tells whether all that pays
//   here         leads down the stages, and deals the cells among tasks
//
// The top two levels are made by the first tasks that need them, and shared. Each cell below them
// is one task's.
#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <span>
#include <stop_token>
#include <vector>

#include "algorithms/dissection/stage.h"
#include "algorithms/plans.h"

namespace edgewise::algorithms::dissection {

// Is led down the stages, from the top one to each leaf, and back up.
class Visitor {
 public:
  virtual ~Visitor() = default;

  virtual void Enter(const Stage& /*stage*/) {}
  // The sources of a leaf are its first nodes, in batches. Each vertex is one of exactly one leaf.
  virtual void Search(const Stage& leaf, std::span<const Batch> batches,
                      const std::stop_token& stop) = 0;
  // The top stage has no `outer` one. Its origin is the graph itself.
  virtual void Leave(const Stage& /*stage*/, const Stage* /*outer*/) {}
};

struct Shape {
  std::size_t branches = 6;  // Of the whole.
  std::size_t twigs = 9;     // Of a branch. Each is one task's.
  std::size_t pieces = 6;    // Of any cell below.
  VertexId leaf_size = 64;
};

class Dissection {
 public:
  // For a graph of which MayPay holds. Null unless it is quicker than the lanes alone.
  // The first `source_count` vertices are those that the lanes would search from, in batches.
  static std::unique_ptr<Dissection> IfItPays(const LaneGraph& graph, VertexId source_count,
                                              std::span<const std::uint32_t> targets,
                                              const std::stop_token& stop);

  // `targets` is what each vertex counts for.
  Dissection(const LaneGraph& graph, std::span<const std::uint32_t> targets, Shape shape,
             const std::stop_token& stop);

  // Threads may call it together. What the visitor is shown depends on the task alone.
  void Run(TaskShare task, Visitor& visitor, const std::stop_token& stop) const;

 private:
  // A stage, and the cells that its own has been split into.
  struct Fork {
    Stage stage;
    std::vector<Cell> pieces;
    VertexId separator_size = 0;      // Those are the first nodes.
    std::uint32_t width = kMaxLanes;  // Of the searches from them.
  };
  // Work that the first thread to come does for all. If it is stopped, the next begins anew.
  struct Chore {
    std::mutex mutex;
    bool is_done = false;
  };

  class Surveyor;

  Fork NewFork(const Stage& outer, const Cell& cell, Split split) const;
  const Fork& SurveyedTop(const std::stop_token& stop) const;
  const Fork& Branch(std::size_t index, const std::stop_token& stop) const;
  void Descend(const Stage& outer, const Cell& cell, Visitor& visitor,
               const std::stop_token& stop) const;

  const Shape shape_;
  const double margin_;
  mutable Fork top_;
  mutable std::deque<Chore> top_chores_;  // By batch of its separator.
  mutable std::vector<Fork> branches_;    // By piece of the top.
  mutable std::deque<Chore> branch_chores_;
};

}  // namespace edgewise::algorithms::dissection
