// Puts the tight arcs on the tape in an order that suits most lanes at once.
//
// Vertices take their turns nearest to the batch first. Nearly all tight arcs lead forward in that
// order, so most vertices leave once, in all their lanes. The few arcs that do not block their
// lanes at the head, and those lanes catch up as soon as they can.
#include <algorithm>
#include <bit>
#include <memory>
#include <utility>
#include <vector>

#include "algorithms/lanes/nearest_first.h"
#include "algorithms/lanes/position_queue.h"
#include "algorithms/lanes/search.h"
#include "algorithms/lanes/tight_arcs.h"
#include "algorithms/vocabulary.h"
#include "common/errors.h"

namespace edgewise::algorithms {
namespace {

// A counter for each vertex and lane, sliced by bit: mask i of a vertex holds bit i of its
// counters. A vertex has as many masks as its in-degree has bits, which is mostly two or three.
class LaneCounters {
 public:
  explicit LaneCounters(const Csr& csr) : first_(csr.vertex_count() + 1) {
    std::vector<ArcId> in_degree(csr.vertex_count());
    for (const VertexId head : csr.head) ++in_degree[head];
    for (const VertexId v : csr.vertices())
      first_[v + 1] = first_[v] + std::bit_width(in_degree[v]);
    bits_.resize(first_.back());
  }

  void Increment(VertexId v, LaneMask carry) {
    for (LaneMask& bit : BitsOf(v)) {
      bit ^= carry;
      carry &= ~bit;
    }
  }

  // Returns those of `lanes` that have come down to 0.
  LaneMask Decrement(VertexId v, LaneMask lanes) {
    LaneMask borrow = lanes;
    for (LaneMask& bit : BitsOf(v)) {
      bit ^= borrow;
      borrow &= bit;
      lanes &= ~bit;
    }
    return lanes;
  }

 private:
  std::span<LaneMask> BitsOf(VertexId v) {
    return {bits_.data() + first_[v], bits_.data() + first_[v + 1]};
  }

  std::vector<std::uint32_t> first_;
  std::vector<LaneMask> bits_;
};

class RowSearch final : public Search {
 public:
  RowSearch(const LaneGraph& graph, std::uint32_t width, Radius horizon)
      : csr_(graph.csr),
        finder_(NewTightArcFinder(graph, width, horizon)),
        awaited_(csr_),
        blocked_(csr_.vertex_count()),
        freed_(csr_.vertex_count()),
        behind_(csr_.vertex_count()) {}

  // Leaves all counters and masks at 0 again, since every tight arc is taken.
  void Run(Batch batch, Tape& tape, const std::stop_token& stop) override {
    const TightArcs& tight = finder_->Find(batch, stop);
    for (const ArcId arc : tight.backward) Block(csr_.head[arc], tight.lanes[arc]);

    tape.Clear();
    tape.reached = tight.reached;
    tape.arrived = tight.arrived;
    tape.distances = finder_.get();
    auto backward = tight.backward.begin();
    for (std::uint32_t front = 0; front < tight.leaving; ++front) {
      CheckNotStopped(stop);
      const VertexId v = tight.reached[front];
      const LaneMask blocked = blocked_[v];
      Leave(front, ~blocked, tight, tape);
      if (blocked != 0) {
        for (const ArcId arc : csr_.arcs(v)) {
          if (tight.position[csr_.head[arc]] > front)
            Block(csr_.head[arc], tight.lanes[arc] & blocked);
        }
      }
      for (; backward != tight.backward.end() && *backward - csr_.first_arc[v] < csr_.degree(v);
           ++backward)
        Free(csr_.head[*backward], tight.lanes[*backward] & ~blocked, tight, front);
      while (!behind_.empty()) {
        const Position position = behind_.TakeLeast();
        std::size_t step = tape.step_count;
        Leave(position, std::exchange(freed_[tight.reached[position]], 0), tight, tape);
        for (; step < tape.step_count; ++step)
          Free(tight.reached[tape.head[step]], tape.lanes[step], tight, front);
      }
    }
  }

 private:
  void Leave(Position tail, LaneMask lanes, const TightArcs& tight, Tape& tape) const {
    tape.Leave(csr_, csr_.arcs(tight.reached[tail]), tail, [&](ArcId arc, VertexId head) {
      return Tape::Taken{tight.position[head], lanes & tight.lanes[arc]};
    });
  }

  void Block(VertexId v, LaneMask lanes) {
    awaited_.Increment(v, lanes);
    blocked_[v] |= lanes;
  }

  void Free(VertexId v, LaneMask lanes, const TightArcs& tight, std::uint32_t front) {
    const LaneMask freed = awaited_.Decrement(v, lanes);
    blocked_[v] &= ~freed;
    if (freed == 0 || tight.position[v] > front) return;
    freed_[v] |= freed;
    behind_.Insert(tight.position[v]);
  }

  const Csr& csr_;
  std::unique_ptr<TightArcFinder> finder_;
  LaneCounters awaited_;  // The arcs into a vertex that are out of turn, and yet to be taken.
  std::vector<LaneMask> blocked_;  // By vertex: the lanes that await any.
  std::vector<LaneMask> freed_;    // By vertex: the lanes of its next late visit.
  PositionQueue behind_;           // Those with such lanes.
};

void UseRowsOfHops(LaneGraph& graph, Radius most_hops) {
  graph.has_rows = true;
  if (most_hops >= kFar<std::int16_t> - 1)
    graph.lengths = std::vector<std::int32_t>(graph.csr.arc_count(), 1);
}

}  // namespace

// In a small world, the mean distance is below the logarithm of the size.
Depth DepthOf(const Csr& csr, bool directed) {
  const VertexId n = csr.vertex_count();
  NearestFirst<std::int32_t> search(csr, {});
  std::vector<bool> seen(n);
  double excess = 0;
  std::int64_t furthest = 0;
  for (std::size_t start = 0, work = 0; start < n && work < n; ++start) {
    if (seen[start]) continue;
    search.Run({static_cast<VertexId>(start), 1}, {});
    const std::size_t size = search.order().size();
    const auto shallow = static_cast<double>(std::bit_width(size));
    for (const VertexId v : search.order()) {
      seen[v] = true;
      excess += (search.distance(v) - shallow) * static_cast<double>(size);
      furthest = std::max<std::int64_t>(furthest, search.distance(v));
    }
    work += size;
  }
  return {furthest, std::max<std::int64_t>(2 * furthest, directed ? n : 0), excess > 0};
}

LaneGraph BuildForWidth(const LaneEdges& edges, std::uint32_t width) {
  LaneGraph graph = BuildLaneGraph(edges);
  if (graph.has_rows || width == 1) return graph;
  const Depth depth = DepthOf(graph.csr, graph.directed);
  if (depth.is_deep) UseRowsOfHops(graph, depth.most_hops);
  return graph;
}

LaneGraph BuildWithRows(const LaneEdges& edges, Radius horizon) {
  LaneGraph graph = BuildLaneGraph(edges);
  if (!graph.has_rows) UseRowsOfHops(graph, std::min<Radius>(horizon, edges.vertex_count));
  return graph;
}

std::unique_ptr<Search> NewRowSearch(const LaneGraph& graph, std::uint32_t width, Radius horizon) {
  return std::make_unique<RowSearch>(graph, width, horizon);
}

}  // namespace edgewise::algorithms
