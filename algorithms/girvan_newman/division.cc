#include "algorithms/girvan_newman/division.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

#include "common/match.h"

namespace edgewise::algorithms::girvan_newman {
namespace {

// By edge: whether another stands for it.
std::vector<bool> OppositeArcs(const EdgeList& graph) {
  std::vector<bool> is_spare(graph.edge_count());
  if (!graph.directed) return is_spare;
  const auto ends = [&](EdgeId id) -> std::pair<VertexId, VertexId> {
    return std::minmax(graph.edges[id].source, graph.edges[id].target);
  };
  const auto is_shorter = [&](EdgeId a, EdgeId b) {
    return Match(
        graph.weights, [&](std::monostate) { return a < b; },
        [&](const auto& weights) {
          return std::pair(weights.values[a], a) < std::pair(weights.values[b], b);
        });
  };
  std::vector<EdgeId> order(graph.edge_count());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](EdgeId a, EdgeId b) {
    return ends(a) != ends(b) ? ends(a) < ends(b) : is_shorter(a, b);
  });
  for (EdgeId best = 0; const EdgeId edge : order) {
    if (edge == order.front() || ends(edge) != ends(best)) best = edge;
    is_spare[edge] = graph.edges[edge] != graph.edges[best];
  }
  return is_spare;
}

}  // namespace

Division::Candidate::Candidate(EdgeId its_edge, double its_score)
    : edge(its_edge), score(its_score) {
  constexpr unsigned kNoise = 18;  // Of the 52 bits; which leaves ten digits.
  rank = (std::bit_cast<std::uint64_t>(score) + (1U << (kNoise - 1))) >> kNoise;
}

Division::Division(const EdgeList& graph, History history, std::optional<VertexId> goal)
    : graph_(graph),
      goal_(goal),
      csr_(graph::BuildCsr(graph.vertex_count, graph.edges, /*directed=*/false)),
      is_gone_(OppositeArcs(graph)),
      seen_in_(graph.vertex_count),
      place_(graph.vertex_count),
      removed_(std::move(history.removed)) {
  for (const EdgeId edge : removed_.edges) is_gone_[edge] = true;
  for (std::size_t i = 0; const EdgeId edge : history.busiest.edges) {
    candidates_.emplace(edge, history.busiest.scores[i++]);
    ComponentOf(graph.edges[edge].source);
    ++component_count_;
  }
  NoteComponents(csr_.vertices());
}

void Division::NoteComponents(const auto& starts) {
  for (const VertexId v : starts) {
    if (seen_in_[v] == now_) continue;
    graph::Selection component = ComponentOf(v);
    if (!component.edges.empty()) unscored_.push_back(std::move(component));
    ++component_count_;
  }
  // The largest comes last, and is scored first. So it is the same one whenever this is made anew.
  std::ranges::sort(unscored_, {}, [](const graph::Selection& one) {
    return std::pair(one.vertices.size() * one.edges.size(), one.vertices.front());
  });
}

graph::Selection Division::ComponentOf(VertexId start) {
  graph::Selection found{{start}};
  seen_in_[start] = now_;
  for (std::size_t next = 0; next < found.vertices.size(); ++next) {
    const VertexId v = found.vertices[next];
    for (const ArcId arc : csr_.arcs(v)) {
      if (is_gone_[csr_.edge[arc]]) continue;
      const VertexId head = csr_.head[arc];
      if (v < head) found.edges.push_back(csr_.edge[arc]);
      if (std::exchange(seen_in_[head], now_) != now_) found.vertices.push_back(head);
    }
  }
  std::ranges::sort(found.vertices);
  std::ranges::sort(found.edges);
  return found;
}

const graph::Selection* Division::Proceed() {
  while (!goal_ || component_count_ < *goal_) {
    if (!unscored_.empty()) return &unscored_.back();
    if (candidates_.empty()) break;
    const Candidate busiest = candidates_.top();
    candidates_.pop();
    Remove(busiest);
  }
  return nullptr;
}

void Division::Remove(Candidate busiest) {
  removed_.edges.push_back(busiest.edge);
  removed_.scores.push_back(busiest.score);
  is_gone_[busiest.edge] = true;
  ++now_;
  --component_count_;
  const Edge edge = graph_.edges[busiest.edge];
  NoteComponents(std::array{edge.source, edge.target});
}

void Division::TakeScores(std::span<const double> scores) {
  const std::vector<EdgeId>& edges = unscored_.back().edges;
  Candidate busiest(edges.front(), scores.front());
  for (std::size_t i = 1; i < edges.size(); ++i)
    busiest = std::max(busiest, Candidate(edges[i], scores[i]));
  candidates_.push(busiest);
  unscored_.pop_back();
}

EdgeList Division::Unscored() {
  const graph::Selection& component = unscored_.back();
  EdgeList part;
  for (const VertexId v : component.vertices) place_[v] = part.vertex_count++;
  for (const EdgeId id : component.edges)
    part.edges.push_back({place_[graph_.edges[id].source], place_[graph_.edges[id].target]});
  Match(
      graph_.weights, [](std::monostate) {},
      [&]<typename Kind>(const Kind& all) {
        Kind& some = part.weights.emplace<Kind>();
        if constexpr (std::is_same_v<Kind, graph::ExactWeights>) some.exponent = all.exponent;
        for (const EdgeId id : component.edges) some.values.push_back(all.values[id]);
      });
  return part;
}

std::vector<EdgeId> Division::EdgesLeft() const {
  std::vector<EdgeId> left;
  for (EdgeId edge = 0; edge < graph_.edge_count(); ++edge) {
    if (!is_gone_[edge]) left.push_back(edge);
  }
  return left;
}

History Division::Save() && {
  History history{std::move(removed_)};
  for (; !candidates_.empty(); candidates_.pop()) {
    history.busiest.edges.push_back(candidates_.top().edge);
    history.busiest.scores.push_back(candidates_.top().score);
  }
  return history;
}

}  // namespace edgewise::algorithms::girvan_newman
