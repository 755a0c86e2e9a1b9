// The shortest paths of one batch, recorded in an order that can be replayed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "algorithms/lanes/lane_graph.h"

namespace edgewise {

// In each lane, a vertex is visited once, and after all that precede it on a shortest path.
// So replaying forward counts paths, and replaying backward sums what lies beyond each vertex.
class Tape {
 public:
  // An arc that lies on a shortest path in these lanes.
  struct Step {
    ArcId arc;
    LaneMask lanes;
  };

  struct Visit {
    VertexId vertex;
    LaneMask lanes;
    std::uint32_t step_count;  // The steps out of the vertex, which follow the last visit's.
  };

  std::span<const Visit> visits() const { return visits_; }
  std::span<const Step> steps() const { return {steps_.data(), step_count_}; }
  // Each vertex that some lane visits, once.
  std::span<const VertexId> reached() const { return reached_; }

  void Clear() {
    visits_.clear();
    reached_.clear();
    step_count_ = 0;
  }

  void NoteReached(VertexId v) { reached_.push_back(v); }

  // Records a visit with the arcs for which `lanes_of(arc)` shares a lane with it, and returns
  // them. Whether an arc is taken is a coin toss to the processor, so there is no branch on it.
  std::span<const Step> Record(const Csr& csr, VertexId v, LaneMask lanes, const auto& lanes_of) {
    const std::size_t most = step_count_ + csr.degree(v);
    if (steps_.size() < most) steps_.resize(most + most / 2);
    Step* const first = steps_.data() + step_count_;
    Step* last = first;
    for (const ArcId arc : csr.arcs(v)) {
      const LaneMask taken = lanes & lanes_of(arc);
      *last = {arc, taken};
      last += taken != 0;
    }
    step_count_ += last - first;
    visits_.push_back({v, lanes, static_cast<std::uint32_t>(last - first)});
    return {first, last};
  }

  // Each calls action(visit, its steps).
  void Forward(const auto& action) const {
    const Step* first = steps_.data();
    for (const Visit& visit : visits_) {
      action(visit, std::span(first, visit.step_count));
      first += visit.step_count;
    }
  }

  void Backward(const auto& action) const {
    const Step* first = steps_.data() + step_count_;
    for (std::size_t i = visits_.size(); i-- > 0;) {
      first -= visits_[i].step_count;
      action(visits_[i], std::span(first, visits_[i].step_count));
    }
  }

 private:
  std::vector<Visit> visits_;
  std::vector<VertexId> reached_;
  std::vector<Step> steps_;  // Only grows; `step_count_` of them are in use.
  std::size_t step_count_ = 0;
};

}  // namespace edgewise
