// A graph that loses its busiest edge again and again.
#pragma once

#include <cstdint>
#include <optional>
#include <queue>
#include <span>
#include <vector>

#include "algorithms/vocabulary.h"
#include "graph/selection.h"

namespace edgewise::algorithms::girvan_newman {

struct ScoredEdges {
  std::vector<EdgeId> edges;
  std::vector<double> scores;

  static auto Fields(auto& self) { return std::tie(self.edges, self.scores); }
};

// All that a division is, beside its graph.
struct History {
  ScoredEdges removed;  // In that order.
  ScoredEdges busiest;  // One of each component that has been scored.

  static auto Fields(auto& self) { return std::tie(self.removed, self.busiest); }
};

// Direction is passed over, and so are loops. Of two arcs that lead opposite ways, the shorter or
// else the first stands for both.
class Division {
 public:
  // Keeps a reference to the graph. It ends at so many components, or else with the last edge.
  Division(const EdgeList& graph, History history, std::optional<VertexId> goal);

  // Removes edges until a component must be scored, and returns that. Null once it has ended.
  const graph::Selection* Proceed();
  // Those of that component's edges.
  void TakeScores(std::span<const double> scores);
  // That component as an undirected graph, in time that depends on it alone.
  EdgeList Unscored();

  VertexId component_count() const { return component_count_; }
  std::vector<EdgeId> EdgesLeft() const;
  History Save() &&;

 private:
  // Scores that differ only by rounding have one rank.
  struct Candidate {
    Candidate(EdgeId its_edge, double its_score);
    bool operator<(const Candidate& other) const {
      return rank != other.rank ? rank < other.rank : edge > other.edge;
    }

    EdgeId edge;
    double score;
    std::uint64_t rank;
  };

  // Marks its vertices as seen.
  graph::Selection ComponentOf(VertexId start);
  // Those that are not yet seen are to be scored.
  void NoteComponents(const auto& starts);
  void Remove(Candidate busiest);

  const EdgeList& graph_;
  const std::optional<VertexId> goal_;
  const Csr csr_;
  std::vector<bool> is_gone_;           // By edge.
  std::vector<std::uint32_t> seen_in_;  // By vertex: the last removal at which it was seen.
  std::uint32_t now_ = 1;
  std::vector<VertexId> place_;  // By vertex: in the component that was last made a graph.
  ScoredEdges removed_;
  std::priority_queue<Candidate> candidates_;
  std::vector<graph::Selection> unscored_;
  VertexId component_count_ = 0;
};

}  // namespace edgewise::algorithms::girvan_newman
