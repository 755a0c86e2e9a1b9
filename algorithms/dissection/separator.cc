#include "algorithms/dissection/separator.h"

#include <algorithm>
#include <numeric>

#include "common/errors.h"

namespace edgewise::algorithms::dissection {
namespace {

constexpr VertexId kNone = ~VertexId{0};

// Sets the hops of the component of `start`, which must have none yet, and lists it nearest first.
void CountHops(const Csr& neighbours, VertexId start, std::span<VertexId> hops,
               std::vector<VertexId>& order) {
  order.assign(1, start);
  hops[start] = 0;
  for (std::size_t next = 0; next < order.size(); ++next) {
    const VertexId v = order[next];
    for (const ArcId arc : neighbours.arcs(v)) {
      const VertexId head = neighbours.head[arc];
      if (hops[head] != kNone) continue;
      hops[head] = hops[v] + 1;
      order.push_back(head);
    }
  }
}

// One component after another, each from one end to the other.
std::vector<VertexId> LineUp(const Csr& neighbours) {
  const VertexId n = neighbours.vertex_count();
  std::vector<VertexId> from_any(n, kNone);
  std::vector<VertexId> from_head(n, kNone);
  std::vector<VertexId> from_tail(n, kNone);
  std::vector<VertexId> line(n);
  std::vector<VertexId> members;
  std::vector<VertexId> next_place;
  for (VertexId placed = 0; const VertexId start : neighbours.vertices()) {
    if (from_any[start] != kNone) continue;
    CountHops(neighbours, start, from_any, members);
    CountHops(neighbours, members.back(), from_head, members);
    const VertexId length = from_head[members.back()];
    CountHops(neighbours, members.back(), from_tail, members);
    const auto key = [&](VertexId v) { return std::size_t{length} + from_head[v] - from_tail[v]; };
    next_place.assign(2 * std::size_t{length} + 2, 0);
    next_place[0] = placed;
    for (const VertexId v : members) ++next_place[key(v) + 1];
    std::partial_sum(next_place.begin(), next_place.end(), next_place.begin());
    for (const VertexId v : members) line[next_place[key(v)]++] = v;
    placed = next_place.back();
  }
  return line;
}

enum class Third : std::uint8_t { kHead, kMiddle, kTail };

// Paths from the head to the tail that share no vertex. Each vertex is two gates, a way in and a
// way out, with room for one path between them.
class DisjointPaths {
 public:
  DisjointPaths(const Csr& neighbours, std::span<const std::uint8_t> open,
                std::span<const Third> third)
      : neighbours_(neighbours),
        third_(third),
        before_(third.size(), kNone),
        unvisited_(2 * third.size(), kNone) {
    for (const VertexId v : neighbours.vertices()) {
      if (open[v] != 0 && third[v] != Third::kHead) continue;
      unvisited_[In(v)] = In(v);
      const auto leads_on = [&](ArcId arc) { return third[neighbours.head[arc]] != Third::kHead; };
      if (open[v] != 0 && std::ranges::any_of(neighbours.arcs(v), leads_on)) starts_.push_back(v);
    }
  }

  // Returns how many it has added. A tree grows from each start, and may bring one.
  std::size_t AddSome() {
    came_from_ = unvisited_;
    queue_.clear();
    for (std::uint32_t tree = 0; tree < starts_.size(); ++tree)
      queue_.push_back({In(starts_[tree]), tree});
    std::vector<Gate> ends(starts_.size(), kNone);
    // NOLINTNEXTLINE(modernize-loop-convert): the queue grows
    for (std::size_t next = 0; next < queue_.size(); ++next) {
      const auto [gate, tree] = queue_[next];
      if (ends[tree] != kNone) continue;
      if (gate == Out(gate / 2) && third_[gate / 2] == Third::kTail) {
        ends[tree] = gate;
      } else {
        Leave(gate, tree);
      }
    }
    std::erase(ends, kNone);
    for (const Gate end : ends) Reroute(end);
    return ends.size();
  }

  // These two hold once no path can be added.
  bool IsBeforeTheCut(VertexId v) const { return came_from_[Out(v)] != kNone; }
  bool IsCut(VertexId v) const {
    return before_[v] != kNone && came_from_[In(v)] != kNone && !IsBeforeTheCut(v);
  }

 private:
  using Gate = std::uint32_t;
  struct Branch {
    Gate gate;
    std::uint32_t tree;
  };
  static Gate In(VertexId v) { return 2 * v; }
  static Gate Out(VertexId v) { return 2 * v + 1; }

  // Forward where there is room, and backward along a path.
  void Leave(Gate gate, std::uint32_t tree) {
    const auto enter = [&](Gate next) {
      if (came_from_[next] != kNone) return;
      came_from_[next] = gate;
      queue_.push_back({next, tree});
    };
    const VertexId v = gate / 2;
    if (gate == In(v)) {
      if (before_[v] != v) enter(Out(before_[v] == kNone ? v : before_[v]));
      return;
    }
    if (before_[v] != kNone) enter(In(v));
    for (const ArcId arc : neighbours_.arcs(v)) enter(In(neighbours_.head[arc]));
  }

  void Reroute(Gate end) {
    Gate gate = came_from_[end];
    for (; came_from_[gate] != gate; gate = came_from_[came_from_[gate]]) {
      const VertexId from = came_from_[gate] / 2;
      before_[gate / 2] = from == gate / 2 ? kNone : from;
    }
    before_[gate / 2] = gate / 2;
  }

  const Csr& neighbours_;
  const std::span<const Third> third_;
  std::vector<VertexId> starts_;  // The rim of the head.
  std::vector<VertexId> before_;  // By vertex on a path: the one before it, or itself if none is.
  std::vector<Gate> unvisited_;   // As `came_from_` begins: no search enters what is not open.
  std::vector<Gate> came_from_;
  std::vector<Branch> queue_;
};

}  // namespace

std::optional<Bisection> Bisect(const Csr& neighbours, std::span<const std::uint8_t> open,
                                std::size_t most, const std::stop_token& stop) {
  const std::vector<VertexId> line = LineUp(neighbours);
  const std::size_t n = line.size();
  std::vector third(n, Third::kMiddle);
  for (std::size_t i = 0; i < (n + 2) / 3; ++i) {
    third[line[i]] = Third::kHead;
    third[line[n - 1 - i]] = Third::kTail;
  }

  DisjointPaths paths(neighbours, open, third);
  for (std::size_t count = 0; const std::size_t added = paths.AddSome();) {
    CheckNotStopped(stop);
    count += added;
    if (count > most) return std::nullopt;
  }

  Bisection bisection{.side = std::vector<std::uint8_t>(n)};
  for (const VertexId v : line) {
    if (paths.IsCut(v)) bisection.separator.push_back(v);
    const auto is_before = [&](ArcId arc) { return paths.IsBeforeTheCut(neighbours.head[arc]); };
    const bool joins_head = open[v] != 0 ? paths.IsBeforeTheCut(v) || paths.IsCut(v)
                                         : std::ranges::any_of(neighbours.arcs(v), is_before);
    bisection.side[v] = third[v] == Third::kTail || (third[v] == Third::kMiddle && !joins_head);
  }
  return bisection;
}

}  // namespace edgewise::algorithms::dissection
