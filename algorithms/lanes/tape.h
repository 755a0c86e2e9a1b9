// The shortest paths of one batch, recorded in an order that can be replayed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "algorithms/lanes/lane_distances.h"
#include "algorithms/vocabulary.h"

namespace edgewise::algorithms {

// A vertex's place among those that a batch reaches. The sources come first, by lane. Rows in this
// order are written front to back, and those of neighbours lie close.
using Position = std::uint32_t;

// A step is an arc that lies on a shortest path in some lanes. In each lane, all steps into a
// vertex come before all steps out of it. So replaying forward counts paths, and replaying
// backward sums what lies beyond each vertex.
//
// Whether an arc is taken is a coin toss to the processor. So the lists are filled without a
// branch: write to the end, then move the end or not.
struct Tape {
  // So many heads can be read past the last, to fetch their rows early.
  static constexpr std::size_t kLookAhead = 8;
  static constexpr std::size_t kGrowth = 4096;

  // The next so many steps all leave this vertex. There is at least one.
  struct Visit {
    Position tail;
    std::uint32_t step_count;
  };

  struct Taken {
    Position far;  // The arc's other end.
    LaneMask lanes;
  };

  void Clear() { step_count = visit_count = 0; }

  // Steps along each of the arcs out of a vertex for which `take(arc, its head)` has any lanes.
  void Leave(const Csr& csr, auto arcs, Position tail, const auto& take) {
    MakeRoom(1, arcs.size());
    std::size_t end = step_count;
    for (const ArcId arc : arcs) {
      const Taken taken = take(arc, csr.head[arc]);
      edge[end] = csr.edge[arc];
      head[end] = taken.far;
      lanes[end] = taken.lanes;
      end += taken.lanes != 0;
    }
    visit_list[visit_count] = {tail, static_cast<std::uint32_t>(end - step_count)};
    visit_count += end != step_count;
    step_count = end;
  }

  // Steps into `v` of an undirected graph, from each neighbour for which `take` has any lanes.
  void Enter(const Csr& csr, VertexId v, Position at, const auto& take) {
    MakeRoom(csr.degree(v), csr.degree(v));
    Visit* visit = visit_list.data() + visit_count;
    std::size_t end = step_count;
    for (const ArcId arc : csr.arcs(v)) {
      const Taken taken = take(csr.head[arc]);
      *visit = {taken.far, 1};
      edge[end] = csr.edge[arc];
      head[end] = at;
      lanes[end] = taken.lanes;
      visit += taken.lanes != 0;
      end += taken.lanes != 0;
    }
    visit_count += end - std::exchange(step_count, end);
  }

  // For arcs that come in one list, tail after tail, and have room. `open` gathers the steps of a
  // tail, and is closed when the next one comes, or at the end.
  void Step(Visit& open, Position tail, EdgeId along, Taken taken) {
    const auto goes_on = static_cast<std::uint32_t>(tail == open.tail);
    visit_list[visit_count] = open;
    visit_count += (1 - goes_on) & static_cast<std::uint32_t>(open.step_count != 0);
    edge[step_count] = along;
    head[step_count] = taken.far;
    lanes[step_count] = taken.lanes;
    step_count += taken.lanes != 0;
    open = {tail, goes_on * open.step_count + (taken.lanes != 0)};
  }
  void Close(Visit open) {
    if (open.step_count != 0) visit_list[visit_count++] = open;
  }

  // Keeps only the paths that end in the lanes `within`, and the positions up to the last that they
  // lead to. Both lists are by position, and `left` gets the lanes that still come to each.
  void Narrow(Batch batch, std::span<const LaneMask> within, std::vector<LaneMask>& left) {
    left.assign(reached.size(), 0);
    for (std::uint32_t lane = 0; lane < batch.size; ++lane) left[lane] = LaneBit(lane);
    const std::span<const Visit> all = visits();
    Clear();
    for (std::size_t step = 0; const auto [tail, count] : all) {
      const std::size_t last = step + count;
      if (left[tail] == 0) {
        step = last;
        continue;
      }
      std::size_t end = step_count;
      for (; step != last; ++step) {
        const LaneMask kept = lanes[step] & left[tail] & within[head[step]];
        left[head[step]] |= kept;
        edge[end] = edge[step];
        head[end] = head[step];
        lanes[end] = kept;
        end += kept != 0;
      }
      visit_list[visit_count] = {tail, static_cast<std::uint32_t>(end - step_count)};
      visit_count += end != std::exchange(step_count, end);
    }
    while (left.back() == 0) left.pop_back();
    reached = reached.first(left.size());
  }

  void MakeRoom(std::size_t more_visits, std::size_t more_steps) {
    if (visit_count + more_visits > visit_list.size()) [[unlikely]]
      visit_list.resize(visit_count + more_visits + kGrowth);
    if (step_count + more_steps + kLookAhead > head.size()) [[unlikely]] {
      for (auto* const list : {&edge, &head, &lanes})
        list->resize(step_count + more_steps + kGrowth);
    }
  }

  std::span<const Visit> visits() const { return {visit_list.data(), visit_count}; }

  std::vector<Visit> visit_list;
  std::size_t visit_count = 0;

  // By step.
  std::vector<EdgeId> edge;
  std::vector<Position> head;
  std::vector<LaneMask> lanes;
  std::size_t step_count = 0;

  // These three lie with the search, until it runs again.
  std::span<const VertexId> reached;         // By position.
  std::span<const LaneMask> arrived;         // By vertex: the lanes that have reached it.
  const LaneDistances* distances = nullptr;  // Only of a search with rows.
};

}  // namespace edgewise::algorithms
