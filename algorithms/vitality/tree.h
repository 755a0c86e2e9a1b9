// A tree of shortest paths from one source, in preorder, and the arcs that are not in it.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "algorithms/lanes/nearest_first.h"
#include "algorithms/vitality/slack.h"

namespace edgewise::algorithms::vitality {

using Place = std::uint32_t;  // In preorder: the subtree of a place is the run up to its `end`.

template <typename Length>
class Tree {
 public:
  // `slack` is how much longer the way to its head gets by taking it.
  struct Shortcut {
    Place tail;
    Place head;
    Length slack;
  };

  struct Node {
    Place end;
    Place parent;
    ArcId arc;    // From the parent.
    Length back;  // The least slack of an arc to the parent, or kFar.
  };

  // Keeps both references.
  Tree(const LaneGraph& graph, std::span<const Length> lengths)
      : csr_(graph.csr),
        lengths_(lengths),
        tie_tolerance_(graph.tie_tolerance),
        search_(csr_, lengths),
        place_(csr_.vertex_count()) {}

  void Grow(VertexId source, const std::stop_token& stop) {
    search_.Run({source, 1}, stop);
    ChooseParents();
    LayOut();
    ListShortcuts();
  }

  Place size() const { return static_cast<Place>(vertices_.size()); }
  std::span<const VertexId> vertices() const { return vertices_; }
  const Node& operator[](Place place) const { return nodes_[place]; }
  Length distance(Place place) const { return search_.distance(vertices_[place]); }

  // Neither has the arcs to a parent, or to the source.
  std::span<const Shortcut> Leaving(Place first, Place end) const {
    return {by_tail_.data() + first_out_[first], by_tail_.data() + first_out_[end]};
  }
  std::span<const Shortcut> Entering(Place place) const {
    return {by_head_.data() + first_in_[place], by_head_.data() + first_in_[place + 1]};
  }

 private:
  Length Offered(VertexId tail, ArcId arc) const {
    return search_.distance(tail) + (lengths_.empty() ? 1 : lengths_[arc]);
  }

  // For now a place is a turn in the search, and `end` is the size of a subtree. Of tied ways in,
  // any will do: closing it then finds another with no slack.
  void ChooseParents() {
    const std::span<const VertexId> order = search_.order();
    for (Place turn = 0; const VertexId v : order) place_[v] = turn++;
    by_turn_.assign(order.size(), {.end = 1});
    for (Place turn = 0; const VertexId v : order) {
      for (const ArcId arc : csr_.arcs(v)) {
        const VertexId head = csr_.head[arc];
        if (Offered(v, arc) == search_.distance(head) && place_[head] > turn)
          by_turn_[place_[head]] = {1, turn, arc};
      }
      ++turn;
    }
    for (std::size_t turn = order.size(); turn-- > 1;)
      by_turn_[by_turn_[turn].parent].end += by_turn_[turn].end;
  }

  // A node that has its place uses its `end` by turn for where its next child goes.
  void LayOut() {
    const std::span<const VertexId> order = search_.order();
    vertices_.resize(order.size());
    nodes_.resize(order.size());
    for (Place turn = 0; const VertexId v : order) {
      Node& own = by_turn_[turn];
      Place place = 0;
      if (turn++ > 0) {
        place = by_turn_[own.parent].end;
        by_turn_[own.parent].end += own.end;
      }
      vertices_[place_[v] = place] = v;
      nodes_[place] = {place + own.end, place_[order[own.parent]], own.arc, kFar<Length>};
      own.end = place + 1;
    }
  }

  void ListShortcuts() {
    by_tail_.clear();
    first_out_.assign(1, 0);
    first_in_.assign(size() + 2, 0);
    for (Place tail = 0; tail < size(); ++tail) {
      for (const ArcId arc : csr_.arcs(vertices_[tail])) {
        const Place head = place_[csr_.head[arc]];
        if (head == 0 || nodes_[head].arc == arc) continue;
        const Length slack = SlackOf(vertices_[tail], arc);
        if (head == nodes_[tail].parent) {
          nodes_[tail].back = std::min(nodes_[tail].back, slack);
        } else {
          by_tail_.push_back({tail, head, slack});
          ++first_in_[head + 2];
        }
      }
      first_out_.push_back(static_cast<ArcId>(by_tail_.size()));
    }
    std::partial_sum(first_in_.begin(), first_in_.end(), first_in_.begin());
    by_head_.resize(by_tail_.size());
    for (const Shortcut& shortcut : by_tail_) by_head_[first_in_[shortcut.head + 1]++] = shortcut;
  }

  Length SlackOf(VertexId tail, ArcId arc) const {
    return Slack(Offered(tail, arc), search_.distance(csr_.head[arc]), tie_tolerance_);
  }

  const Csr& csr_;
  const std::span<const Length> lengths_;
  const double tie_tolerance_;
  NearestFirst<Length> search_;
  std::vector<Place> place_;  // By vertex.
  std::vector<Node> by_turn_;

  std::vector<VertexId> vertices_;  // These four are by place.
  std::vector<Node> nodes_;
  std::vector<ArcId> first_out_;
  std::vector<ArcId> first_in_;
  std::vector<Shortcut> by_tail_;
  std::vector<Shortcut> by_head_;
};

}  // namespace edgewise::algorithms::vitality
