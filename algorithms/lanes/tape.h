// The shortest paths of one batch, recorded in an order that can be replayed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "algorithms/lanes/lane_graph.h"

namespace edgewise {

// In each lane, all steps into a vertex come before all steps out of it. So replaying forward
// counts paths, and replaying backward sums what lies beyond each vertex.
//
// Whether an arc is taken, or a vertex new, is a coin toss to the processor. So the lists here are
// filled without a branch: write to the end, then move the end or not.
class Tape {
 public:
  // An arc that lies on a shortest path in these lanes.
  struct Step {
    ArcId arc;
    LaneMask lanes;
  };

  // Keeps a reference to the graph.
  explicit Tape(const Csr& csr);

  std::span<const Step> steps() const { return {steps_.data(), step_count_}; }
  // Each arc of the steps once, with all its lanes. Up to date after Seal.
  std::span<const Step> arcs() const { return {arcs_.data(), arc_count_}; }
  // Each vertex that some lane has arrived at, once.
  std::span<const VertexId> reached() const { return {reached_.data(), reached_count_}; }
  // By vertex: the lanes that have arrived at it.
  std::span<const LaneMask> arrived() const { return arrived_; }

  void Clear();

  void Arrive(VertexId v, LaneMask lanes) {
    const LaneMask earlier = arrived_[v];
    reached_[reached_count_] = v;
    reached_count_ += earlier == 0;
    arrived_[v] = earlier | lanes;
  }

  // Steps along each arc out of `v`, in those of `lanes` that `lanes_of(arc)` has too.
  // Returns the new steps.
  std::span<const Step> Leave(VertexId v, LaneMask lanes, const auto& lanes_of) {
    const std::size_t most = step_count_ + csr_.degree(v);
    if (steps_.size() < most) steps_.resize(most + most / 2);
    Step* const first = steps_.data() + step_count_;
    Step* last = first;
    for (const ArcId arc : csr_.arcs(v)) {
      const LaneMask taken = lanes & lanes_of(arc);
      *last = {arc, taken};
      last += taken != 0;
    }
    step_count_ += last - first;
    return {first, last};
  }

  // Ends the recording.
  void Seal();

 private:
  void ListArcs();
  void MergeStepsIntoSinks();

  const Csr& csr_;
  std::vector<Step> steps_;
  std::vector<Step> arcs_;
  std::vector<VertexId> reached_;
  std::size_t step_count_ = 0;
  std::size_t arc_count_ = 0;
  std::size_t reached_count_ = 0;
  std::vector<LaneMask> arrived_;
  std::vector<LaneMask> lanes_by_arc_;   // All 0, outside Seal.
  std::vector<std::uint8_t> into_sink_;  // By arc.
  bool has_many_sinks_ = false;
};

}  // namespace edgewise
